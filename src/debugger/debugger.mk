# The server of `stance debug`, which needs libmicrohttpd. The command builds without it, and then says what is missing.

APT_PACKAGES += libmicrohttpd-dev
HAVE_HTTP ?= $(shell $(PKG_CONFIG) --atleast-version=0.9.73 libmicrohttpd 2>/dev/null && echo yes)
HTTP_SOURCE := src/debugger/http/$(if $(filter yes,$(HAVE_HTTP)),server,absent).c
HTTP_OBJECT := $(BUILD)/http/$(notdir $(HTTP_SOURCE:.c=.o))
HTTP_PACKAGE := $(if $(filter yes,$(HAVE_HTTP)),libmicrohttpd)
CLI_OBJECTS += $(HTTP_OBJECT)
CLI_LIBS += $(if $(HTTP_PACKAGE),$(call package_libs,$(HTTP_PACKAGE)))

# Make would not miss a secondary file, so the command would go without its server after the library was installed.
$(HTTP_OBJECT): $(HTTP_SOURCE) $(if $(wildcard $(HTTP_OBJECT)),,FORCE)
	@mkdir -p $(@D) && rm -f $(@D)/*.o
	$(CC) $(ALL_CFLAGS) $(if $(HTTP_PACKAGE),$(call package_cflags,$(HTTP_PACKAGE))) -MMD -MP -c $< -o $@

-include $(HTTP_OBJECT:.o=.d)
