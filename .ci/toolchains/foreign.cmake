# The host's libraries and headers are not the target's.
set(CMAKE_IGNORE_PREFIX_PATH / /usr /usr/local)
set(ENV{PKG_CONFIG_LIBDIR} /nonexistent)
