# cmake -B build                                                               natively
# cmake -B build -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc
#
# PKG_CONFIG_PATH must lead to that target's rtm.pc.

cmake_minimum_required(VERSION 3.13)
project(follow C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(RTM REQUIRED IMPORTED_TARGET rtm)

add_executable(follow follow.c)
target_link_libraries(follow PRIVATE PkgConfig::RTM)
