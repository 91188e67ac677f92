# Writes OUTPUT: a header with the kernel's headers as one text, and the list of their SHARED functions.
cmake_policy(VERSION 3.18)

function(append_header name)
    get_property(seen GLOBAL PROPERTY seen)
    if(name IN_LIST seen)
        return()
    endif()
    set_property(GLOBAL APPEND PROPERTY seen ${name})
    file(READ ${SOURCES}/${name} text)
    string(REGEX MATCHALL "#include \"[^\"]+\"" includes "${text}")
    foreach(include IN LISTS includes)
        string(REGEX REPLACE ".*\"(.+)\"" "\\1" included "${include}")
        append_header(${included})
    endforeach()
    string(REGEX REPLACE "#include \"[^\"]+\"|#pragma once" "" text "${text}")
    set_property(GLOBAL APPEND_STRING PROPERTY kernel "${text}")
endfunction()

append_header(kernel/blocks/all.h)
get_property(kernel GLOBAL PROPERTY kernel)

string(REGEX MATCHALL "SHARED\\([a-z_]+\\)\\(" shared "${kernel}")
list(TRANSFORM shared REPLACE "SHARED(.*)\\($" "X\\1")
list(REMOVE_DUPLICATES shared)
list(JOIN shared " " imports)
set(imports "#define IMPORTS(X) ${imports}\n")
string(APPEND kernel "${imports}")

string(SHA256 digest "${kernel}")
string(HEX "${kernel}" bytes)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
file(WRITE ${OUTPUT}
    "${imports}#define KERNEL_TEXT_SHA256 \"${digest}\"\nstatic const char kernel_text[] = {${bytes}0};\n")
