target_sources(gpssmc_core PRIVATE
    console.c data_files.c diagnostics.c sandbox.c saved_file.c spelling.c text.c translate.c translation.c words.c
    syntax/expressions.c syntax/function_data.c syntax/operands.c syntax/parser.c syntax/plus.c syntax/scanner.c
    syntax/statements.c
    passes/delays.c passes/features.c passes/flow.c passes/mentions.c passes/resolve.c passes/rules.c
    passes/settings.c passes/warnings.c)
