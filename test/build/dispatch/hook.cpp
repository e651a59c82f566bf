// What tenfold_dispatch refuses: each level has its own `calls`, but there is one `counter`.
static int calls = 0;
int* counter = &calls;
