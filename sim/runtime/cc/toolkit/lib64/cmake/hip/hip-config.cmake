# For find_package(hip).
get_filename_component(hip_ROOT_DIR "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(hip_VERSION 6.2.0)
set(HIP_PLATFORM amd)
set(hip_INCLUDE_DIRS "${hip_ROOT_DIR}/include")
set(hip_LIBRARIES hip::host hip::device)

if(NOT TARGET hip::host)
  add_library(hip::host INTERFACE IMPORTED)
  set_target_properties(hip::host PROPERTIES
    INTERFACE_COMPILE_DEFINITIONS __HIP_PLATFORM_AMD__
    INTERFACE_INCLUDE_DIRECTORIES "${hip_INCLUDE_DIRS}"
    INTERFACE_LINK_LIBRARIES "${hip_ROOT_DIR}/lib64/libamdhip64.a;dl;pthread;m")

  add_library(hip::device INTERFACE IMPORTED)
  set_target_properties(hip::device PROPERTIES INTERFACE_LINK_LIBRARIES hip::host)
endif()
