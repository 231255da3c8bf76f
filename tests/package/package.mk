# Tests of the headers, the installation and the source archive.

APT_PACKAGES += cmake ninja-build git groff-base gcc-mingw-w64-x86-64

.PHONY: test-package
TEST_TARGETS += test-package
test-package: dist ## install from the archive and from a clone, and build games against that
	@sh tests/package/package_test.sh $(abspath $(DIST)) $(VERSION)
