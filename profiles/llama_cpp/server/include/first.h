// The library's flags define this, and the server has a variable of the same name.
#undef LLAMA_COMMIT
