// <windows.h>, <complex.h> and X11's headers define macros with names that tenfold or its
// dependencies use. Each public header begins with this file, and ends with restore_macros.hpp.

#pragma push_macro("min")
#undef min
#pragma push_macro("max")
#undef max
#pragma push_macro("I")
#undef I
#pragma push_macro("Above")
#undef Above
#pragma push_macro("Complex")
#undef Complex
#pragma push_macro("None")
#undef None
#pragma push_macro("Success")
#undef Success
#pragma push_macro("True")
#undef True
#pragma push_macro("False")
#undef False
#pragma push_macro("near")
#undef near
#pragma push_macro("far")
#undef far
#pragma push_macro("small")
#undef small
