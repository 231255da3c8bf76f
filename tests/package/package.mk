# Tests of the headers, the installation, the source archive and the CMake build.

APT_PACKAGES += cmake ninja-build git groff-base gcc-mingw-w64-x86-64

.PHONY: test-package test-cmake
TEST_TARGETS += test-package test-cmake
test-package: dist ## install from the archive and from a clone, and build games against that
	@sh tests/package/package_test.sh $(abspath $(DIST)) $(VERSION)

test-cmake: dist ## build with CMake, inside a game and alone, and try stance_add_charts
	@sh tests/package/cmake_test.sh $(abspath $(DIST)) $(VERSION)
