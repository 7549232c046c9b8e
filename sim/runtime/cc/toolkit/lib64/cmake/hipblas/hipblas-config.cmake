# For find_package(hipblas). The runtime's archive has it.
include("${CMAKE_CURRENT_LIST_DIR}/../hip/hip-config.cmake")

if(NOT TARGET roc::hipblas)
  add_library(roc::hipblas INTERFACE IMPORTED)
  set_target_properties(roc::hipblas PROPERTIES INTERFACE_LINK_LIBRARIES hip::host)
endif()
