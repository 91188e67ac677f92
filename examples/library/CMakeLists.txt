cmake_minimum_required(VERSION 3.18)
project(size_shop C)

set(GPSSMC_GIT "" CACHE STRING "Build gpssmc from this git URL, rather than find it installed")
if(GPSSMC_GIT)
    include(FetchContent)
    FetchContent_Declare(gpssmc GIT_REPOSITORY ${GPSSMC_GIT} GIT_TAG main)
    FetchContent_MakeAvailable(gpssmc)
else()
    find_package(gpssmc 0.1 REQUIRED)
endif()

add_executable(size_shop size_shop.c)
target_link_libraries(size_shop PRIVATE gpssmc::gpssmc)
