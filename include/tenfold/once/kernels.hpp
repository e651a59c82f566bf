// The kernels of one common op on stored numbers. TENFOLD_INSTANTIATE is `extern template` for a
// user's file, and `template` in src/.

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

#define TENFOLD_REDUCTION(T, ...)                                                                  \
    TENFOLD_INSTANTIATE void reduce_along_kernel<reduce_stage<__VA_ARGS__, read<T>>>(              \
        const block&);                                                                             \
    TENFOLD_INSTANTIATE void reduce_across_kernel<reduce_stage<__VA_ARGS__, read<T>>>(             \
        const block&);                                                                             \
    TENFOLD_INSTANTIATE void merge_along<reduce_stage<__VA_ARGS__, read<T>>>(const merger&);       \
    TENFOLD_INSTANTIATE void merge_across<reduce_stage<__VA_ARGS__, read<T>>>(const merger&)
#define TENFOLD_ARITHMETIC(T, Op)                                                                  \
    TENFOLD_INSTANTIATE void map_kernel<map_stage<call<T, Op, read<T>, read<T>>>>(const block&);   \
    TENFOLD_INSTANTIATE void map_kernel<map_stage<call<T, Op, read<T>, read_statistic<T>>>>(       \
        const block&)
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
    TENFOLD_INSTANTIATE void map_kernel<map_stage<read<T>>>(const block&)
TENFOLD_KERNELS(float);
TENFOLD_KERNELS(double);
TENFOLD_INSTANTIATE void map_kernel<map_stage<read<index_t>>>(const block&);

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu

#undef TENFOLD_KERNELS
#undef TENFOLD_ARITHMETIC
#undef TENFOLD_REDUCTION
#undef TENFOLD_INSTANTIATE
