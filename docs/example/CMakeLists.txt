# cmake -B build -DCMAKE_PREFIX_PATH=FOLDER
#
# FOLDER is the unpacked archive, or install-dev's PREFIX. For Windows, add
# -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc

cmake_minimum_required(VERSION 3.13)
project(examples C)

find_package(rtm CONFIG QUIET)
set(library rtm::rtm)

# Without FOLDER, PKG_CONFIG_PATH must lead to the target's rtm.pc.
if(NOT rtm_FOUND)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(RTM REQUIRED IMPORTED_TARGET rtm)
    set(library PkgConfig::RTM)
endif()

foreach(example first follow)
    add_executable(${example} ${example}.c)
    target_link_libraries(${example} PRIVATE ${library})
endforeach()
