# Installs what was built, in the layout of `make install`.

include(GNUInstallDirs)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/stance")
set(templates "${CMAKE_CURRENT_LIST_DIR}")

set(libraries stance stance-attach)
set_target_properties(stance-attach PROPERTIES EXPORT_NAME attach)
if(TARGET stance-command)
  list(APPEND libraries stance-compiler)
  set_target_properties(stance-compiler PROPERTIES EXPORT_NAME compiler)
  set_target_properties(stance-command PROPERTIES EXPORT_NAME command)
  install(TARGETS stance-command EXPORT stance-targets)
endif()
install(TARGETS ${libraries} EXPORT stance-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT stance-targets NAMESPACE stance:: DESTINATION "${package_folder}")
install(DIRECTORY include/stance TYPE INCLUDE)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(VERSION ${PROJECT_VERSION})
set(MAJOR ${PROJECT_VERSION_MAJOR})
configure_file("${templates}/stance-config-version.cmake.in" "${generated}/stance-config-version.cmake" @ONLY)
install(FILES "${generated}/stance-config-version.cmake" "${templates}/stance-config.cmake"
  "${templates}/stance-charts.cmake" "${templates}/stance-dependencies.cmake" DESTINATION "${package_folder}")

# The folders are found from the place of the pkg-config file, since `cmake --install --prefix` can still change them.
function(_stance_from_pkg_config result folder)
  file(RELATIVE_PATH relative "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${folder}")
  set(${result} "\${pcfiledir}/${relative}" PARENT_SCOPE)
endfunction()
_stance_from_pkg_config(PREFIX "${CMAKE_INSTALL_PREFIX}")
_stance_from_pkg_config(PC_LIBDIR "${CMAKE_INSTALL_FULL_LIBDIR}")
_stance_from_pkg_config(PC_INCLUDEDIR "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
foreach(library IN LISTS libraries)
  configure_file("${templates}/../${library}.pc.in" "${generated}/${library}.pc" @ONLY)
  install(FILES "${generated}/${library}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endforeach()
