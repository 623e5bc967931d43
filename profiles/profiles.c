#include "profiles/profiles.h"

#include "profiles/llama_cpp/architectures.h"
#include "profiles/llama_cpp/command_line.h"
#include "profiles/mtmd/projectors.h"

extern const struct sp_embedded sp_profile_files[];

const struct sp_profile sp_profiles[] = {
    {"profiles/llama_cpp", sp_profile_files, sp_llama_read_command, sp_llama_server_units, sp_llama_read_answer,
     sp_llama_stages_of, sp_llama_write_command, sp_llama_architectures_of, sp_llama_architectures_named,
     sp_llama_files_of_others, .uses_shared = true},
    {"profiles/mtmd", .files = sp_profile_files, .architectures_of = sp_mtmd_projectors_of,
     .architectures_named = sp_mtmd_projectors_named, .uses_shared = true, .is_partial = true,
     .is_for_projectors = true},
    {"profiles/whisper_cpp", .files = sp_profile_files},
    {"profiles/ik_llama", .files = sp_profile_files, .is_partial = true},
    {"profiles/stable_diffusion", .files = sp_profile_files, .uses_shared = true},
    {0},
};
