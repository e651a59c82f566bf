// The kernels of one common op on stored numbers. TENFOLD_INSTANTIATE is `extern template` for a
// user's file, and `template` in src/.

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

#define TENFOLD_SMALL(...)                                                                         \
    TENFOLD_INSTANTIATE void small_kernel<__VA_ARGS__, true, false>(                               \
        const void*, const light_operand*, const light_loops&)

#define TENFOLD_MAP(...)                                                                           \
    TENFOLD_SMALL(map_stage<__VA_ARGS__>);                                                         \
    TENFOLD_INSTANTIATE void map_kernel<map_stage<__VA_ARGS__>>(const block&)

#define TENFOLD_REDUCTION(T, ...)                                                                  \
    TENFOLD_SMALL(reduce_stage<__VA_ARGS__, read<T>>);                                             \
    TENFOLD_INSTANTIATE void reduce_along_kernel<reduce_stage<__VA_ARGS__, read<T>>>(              \
        const block&);                                                                             \
    TENFOLD_INSTANTIATE void reduce_across_kernel<reduce_stage<__VA_ARGS__, read<T>>>(             \
        const block&);                                                                             \
    TENFOLD_INSTANTIATE void merge_along<reduce_stage<__VA_ARGS__, read<T>>>(const merger&);       \
    TENFOLD_INSTANTIATE void merge_across<reduce_stage<__VA_ARGS__, read<T>>>(const merger&)
#define TENFOLD_ARITHMETIC(T, Op)                                                                  \
    TENFOLD_MAP(call<T, Op, read<T>, read<T>>);                                                    \
    TENFOLD_MAP(call<T, Op, read<T>, read_statistic<T>>)

#define TENFOLD_LAUNCHES(Rank)                                                                     \
    TENFOLD_INSTANTIATE void launch<false, Rank>(const action&, const light_stage&);               \
    TENFOLD_INSTANTIATE void launch<true, Rank>(const action&, const light_stage&)

#define TENFOLD_KERNELS(T)                                                                         \
    TENFOLD_REDUCTION(T, sum_reducer<T>);                                                          \
    TENFOLD_REDUCTION(T, mean_reducer<T>);                                                         \
    TENFOLD_REDUCTION(T, fold_reducer<T, maximum_fn>);                                             \
    TENFOLD_REDUCTION(T, fold_reducer<T, minimum_fn>);                                             \
    TENFOLD_REDUCTION(T, arg_reducer<T, true>);                                                    \
    TENFOLD_REDUCTION(T, arg_reducer<T, false>);                                                   \
    TENFOLD_ARITHMETIC(T, add_fn);                                                                 \
    TENFOLD_ARITHMETIC(T, subtract_fn);                                                            \
    TENFOLD_ARITHMETIC(T, multiply_fn);                                                            \
    TENFOLD_ARITHMETIC(T, divide_fn);                                                              \
    TENFOLD_MAP(read<T>)
#define TENFOLD_COPIES(Size)                                                                       \
    TENFOLD_INSTANTIATE void copy_singly<raw_bytes<Size>>(void*, const void*, copy_loop,           \
                                                          copy_loop);                              \
    TENFOLD_INSTANTIATE void gather<raw_bytes<Size>>(void*, const void*, const scattered_run&)

TENFOLD_COPIES(1);
TENFOLD_COPIES(4);
TENFOLD_COPIES(8);
TENFOLD_KERNELS(float);
TENFOLD_KERNELS(double);
TENFOLD_MAP(read<index_t>);
TENFOLD_LAUNCHES(0);
TENFOLD_LAUNCHES(1);
TENFOLD_LAUNCHES(2);
TENFOLD_LAUNCHES(3);
TENFOLD_LAUNCHES(4);

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu

namespace tenfold::detail {

#define TENFOLD_REPORT(Error)                                                                      \
    TENFOLD_INSTANTIATE void report<Error>(std::initializer_list<message_part>)
TENFOLD_REPORT(shape_error);
TENFOLD_REPORT(axis_error);
TENFOLD_REPORT(empty_error);
TENFOLD_REPORT(index_error);
TENFOLD_REPORT(value_error);

} // namespace tenfold::detail

#undef TENFOLD_REPORT
#undef TENFOLD_COPIES
#undef TENFOLD_KERNELS
#undef TENFOLD_ARITHMETIC
#undef TENFOLD_REDUCTION
#undef TENFOLD_MAP
#undef TENFOLD_SMALL
#undef TENFOLD_LAUNCHES
#undef TENFOLD_INSTANTIATE
