// Undoes hide_macros.hpp.

#pragma pop_macro("min")
#pragma pop_macro("max")
#pragma pop_macro("I")
#pragma pop_macro("Above")
#pragma pop_macro("Complex")
#pragma pop_macro("None")
#pragma pop_macro("Success")
#pragma pop_macro("True")
#pragma pop_macro("False")
#pragma pop_macro("near")
#pragma pop_macro("far")
#pragma pop_macro("small")
