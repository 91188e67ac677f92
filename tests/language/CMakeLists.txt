gpssmc_unit_test(test_model test_model.c)
gpssmc_unit_test(test_sandbox test_sandbox.c)
foreach(subject diagnostics files limits report settings translation warnings)
    gpssmc_python_test(test_${subject}.py)
endforeach()

# tests/fuzz/run links these with libFuzzer. Compiling them here keeps them in step with the code.
foreach(target model_text option_values saved_file)
    add_library(fuzz_${target} OBJECT ../fuzz/${target}.c)
    target_link_libraries(fuzz_${target} PRIVATE gpssmc_core)
endforeach()
