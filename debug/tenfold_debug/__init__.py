"""Support for gdb and lldb. It only reads memory, so it works on core dumps too."""
