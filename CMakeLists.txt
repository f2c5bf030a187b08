cmake_minimum_required(VERSION 3.21)
project(gnl3d_ros C CXX)

# colcon's default is no optimisation, and every answer passes through the generated converters.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

include(cmake/ros_wheels.cmake)
find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(sensor_msgs REQUIRED)
find_package(std_msgs REQUIRED)

file(GLOB interfaces CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" msg/*.msg srv/*.srv)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces}
  DEPENDENCIES geometry_msgs sensor_msgs std_msgs)

# rosidl installs a Python package of this name, so the modules go in beside the generated ones.
# They go in last, and over rosidl's empty __init__.py.
ament_get_python_install_dir(python_dir)
install(DIRECTORY ${PROJECT_NAME}/ DESTINATION "${python_dir}/${PROJECT_NAME}"
  PATTERN "__pycache__" EXCLUDE)

function(install_node executable module)
  configure_file(cmake/node.py.in "nodes/${executable}" @ONLY)
  install(PROGRAMS "${PROJECT_BINARY_DIR}/nodes/${executable}" DESTINATION lib/${PROJECT_NAME})
endfunction()
install_node(grounding_node grounding)
install_node(map_publisher map_publisher)

install(DIRECTORY config examples launch DESTINATION share/${PROJECT_NAME}
  PATTERN "__pycache__" EXCLUDE)

if(BUILD_TESTING)
  find_package(ament_cmake_pytest REQUIRED)
  ament_add_pytest_test(nodes test/ros TIMEOUT 900)
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
