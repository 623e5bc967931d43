#include "analyzer/instrument/instrument.h"

#include "analyzer/instrument/passes.h"
#include "base/file.h"
#include "tracer/abi/ledger.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include <pthread.h>

static void start_llvm(void) {
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    LLVMInitializeNativeAsmParser();
}

// Without a handler, LLVM exits with 1, which means a finding.
static void keep_error(LLVMDiagnosticInfoRef diagnostic, void * error) {
    if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError) {
        sp_fail(error, "LLVM: %s", LLVMGetDiagInfoDescription(diagnostic));
    }
}

static LLVMModuleRef read_module(LLVMContextRef context, const char * path, struct sp_error * error) {
    LLVMMemoryBufferRef buffer = NULL;
    LLVMModuleRef module = NULL;
    char * message = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message)) {
        sp_fail(error, "cannot read %s: %s", path, message);
        return NULL;
    }
    bool failed = LLVMParseBitcodeInContext2(context, buffer, &module);
    LLVMDisposeMemoryBuffer(buffer);
    return failed ? NULL : module;
}

static LLVMTargetMachineRef machine_for(LLVMModuleRef module, struct sp_error * error) {
    LLVMTargetRef target = NULL;
    char * message = NULL;
    if (LLVMGetTargetFromTriple(LLVMGetTarget(module), &target, &message)) {
        sp_fail(error, "LLVM: %s", message);
        return NULL;
    }
    return LLVMCreateTargetMachine(target, LLVMGetTarget(module), "", "", LLVMCodeGenLevelNone, LLVMRelocPIC,
                                   LLVMCodeModelDefault);
}

static void each_function(struct sp_rewriter * rewriter, void (*pass)(struct sp_rewriter *, LLVMValueRef)) {
    for (LLVMValueRef function = LLVMGetFirstFunction(rewriter->module); function;
         function = LLVMGetNextFunction(function)) {
        if (sp_is_defined_here(function)) {
            pass(rewriter, function);
        }
    }
}

// Any further optimisation could remove an overflow or an assertion.
static const char promote_variables[] = "function(sroa,break-crit-edges)";
static const char inline_accessors[] = "always-inline,function(sroa,break-crit-edges)";

// A kernel divides its work with MIN and MAX, whose branches would multiply its paths. Each round undoes one
// level.
#define MAKE_SELECTIONS "early-cse,simplifycfg,"
static const char make_selections[] = "function(" MAKE_SELECTIONS MAKE_SELECTIONS MAKE_SELECTIONS "break-crit-edges)";

static bool run_passes(LLVMModuleRef module, const char * passes, LLVMTargetMachineRef machine,
                       struct sp_error * error) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef failure = LLVMRunPasses(module, passes, machine, options);
    LLVMDisposePassBuilderOptions(options);
    return !failure || sp_fail(error, "LLVM: %s", LLVMGetErrorMessage(failure));
}

static void note_environment(LLVMModuleRef module) {
    LLVMValueRef main = LLVMGetNamedFunction(module, "main");
    if (main && sp_is_defined_here(main) && LLVMCountParams(main) > 2) {
        LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetModuleContext(module));
        LLVMSetInitializer(LLVMAddGlobal(module, byte, SP_TAKES_ENVIRONMENT), LLVMConstNull(byte));
    }
}

static bool rewrite(struct sp_rewriter * rewriter, const char * unit, LLVMTargetMachineRef machine,
                    struct sp_error * error) {
    sp_use_init_arrays(rewriter);
    if (rewriter->options->is_ggml) {
        sp_share_variables(rewriter);
    }
    each_function(rewriter, sp_cut_function);
    each_function(rewriter, sp_keep_divisions);
    each_function(rewriter, sp_unfuse_products);
    if (!rewriter->options->traced) {
        return run_passes(rewriter->module, promote_variables, machine, error);
    }
    each_function(rewriter, sp_note_matches);
    each_function(rewriter, sp_refuse_poison);
    each_function(rewriter, sp_replace_std_extremes);
    each_function(rewriter, sp_drop_size_hints);
    if (!run_passes(rewriter->module, promote_variables, machine, error)) {
        return false;
    }
    if (rewriter->options->is_kernel) {
        if (!run_passes(rewriter->module, make_selections, machine, error)) {
            return false;
        }
        each_function(rewriter, sp_mark_data_loops);
    }
    sp_choose_accessors(rewriter);
    if (!run_passes(rewriter->module, inline_accessors, machine, error)) {
        return false;
    }
    each_function(rewriter, sp_skip_data_work);
    note_environment(rewriter->module);
    sp_keep_ledger(rewriter, unit);
    each_function(rewriter, sp_remove_trivial_phis);
    each_function(rewriter, sp_mark_counting_loops);
    if (rewriter->options->calls_ggml) {
        each_function(rewriter, sp_mark_ggml_calls);
    }
    sp_mark_ggml_free(rewriter);
    each_function(rewriter, sp_shadow_function);
    each_function(rewriter, sp_mark_entry);
    char * message = NULL;
    bool broken = LLVMVerifyModule(rewriter->module, LLVMReturnStatusAction, &message);
    if (broken) {
        sp_fail(error, "instrumenting gave invalid code: %.1000s", message);
    }
    LLVMDisposeMessage(message);
    return !broken;
}

// LLVM's own writer exits with 1 on a full disk.
static bool emit(LLVMTargetMachineRef machine, LLVMModuleRef module, const char * path, struct sp_error * error) {
    LLVMMemoryBufferRef object = NULL;
    char * message = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &message, &object)) {
        return sp_fail(error, "LLVM: %s", message);
    }
    bool written = sp_file_write(path, LLVMGetBufferStart(object), LLVMGetBufferSize(object), error);
    LLVMDisposeMemoryBuffer(object);
    return written;
}

bool sp_instrument(const char * bitcode_path, const struct sp_instrumentation * options, const char * object_path,
                   struct sp_error * error) {
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, start_llvm);
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, keep_error, error);
    LLVMModuleRef module = read_module(context, bitcode_path, error);
    LLVMTargetMachineRef machine = module ? machine_for(module, error) : NULL;
    bool done = false;
    if (machine) {
        struct sp_rewriter rewriter = sp_rewriter_make(module, options);
        done = rewrite(&rewriter, bitcode_path, machine, error) && emit(machine, module, object_path, error);
        sp_map_clear(&rewriter.marks);
        LLVMDisposeBuilder(rewriter.builder);
        LLVMDisposeTargetMachine(machine);
    }
    LLVMContextDispose(context);
    return done && !error->message;
}
