// What the CMake target tenfold::precompiled builds once: the planner, the packing routines, the
// sort, and the kernels of one common op on stored numbers. That is why some functions are
// templates of nothing.
//
// It is included with TENFOLD_ONCE as `extern template` by the users of that target, and then as
// `template` by its one source file.

namespace tenfold::detail::inline TENFOLD_ABI {

TENFOLD_ONCE void set_operand<>(operand&, source, const element_info*, const void*, shape_ref,
                                const index_t*);
TENFOLD_ONCE void set_stage_read<>(const graph&, operand&, stage_result, shape_ref);
TENFOLD_ONCE stage& open_stage<>(graph&, stage_code, int, int);
TENFOLD_ONCE stage_result close_stage<>(graph&, stage&, const element_info*, shape_ref, axis_set,
                                        int);
TENFOLD_ONCE void set_destination<>(graph&, stage_result, shape_ref, const operand&, shape_ref,
                                    stage_code);
TENFOLD_ONCE void push_reshape<>(graph&, std::span<operand>, shape_ref, shape_ref);
TENFOLD_ONCE void push_pad<>(graph&, std::span<operand>, shape_ref, shape_ref, shape_ref, boundary);
TENFOLD_ONCE void push_lookup<>(graph&, operand*, int, int);
TENFOLD_ONCE void count_readers<>(const graph&);
TENFOLD_ONCE void hold_back_results<>(graph&);
TENFOLD_ONCE void narrow_stages<>(graph&);
TENFOLD_ONCE void sort_entries<>(const unsorted_entries&, in_one_piece);

namespace cpu {

TENFOLD_ONCE void plan_and_run<>(graph&);
TENFOLD_ONCE schedule plan<>(graph&);
TENFOLD_ONCE explanation explain_graph<>(graph&, int);
TENFOLD_ONCE bool find_columns<>(const graph&, const stage&, column_list&);
TENFOLD_ONCE void pack_indirect<>(std::byte*, const operand&, const std::byte*, index_t, rectangle,
                                  const stream*);
TENFOLD_ONCE void check_indices<>(const index_range&, const stream&, index_t, index_t);
TENFOLD_ONCE void plan_peeling<>(const graph&, int);
TENFOLD_ONCE void run_peeled<>(const workplace&, int, const index_t*, portion);
TENFOLD_ONCE void plan_siblings<>(const graph&, blocking*, const binding*, int);

#define TENFOLD_PACKING(size)                                                                      \
    TENFOLD_ONCE void pack<raw_bytes<size>>(void*, const void*, const rectangle&);                 \
    TENFOLD_ONCE void unpack<raw_bytes<size>>(void*, const void*, const rectangle&);               \
    TENFOLD_ONCE void run_join<raw_bytes<size>>(const workplace&, int, const index_t*, portion);   \
    TENFOLD_ONCE void gather<raw_bytes<size>>(void*, const void*, const scattered_run&)
TENFOLD_PACKING(1);
TENFOLD_PACKING(2);
TENFOLD_PACKING(4);
TENFOLD_PACKING(8);

#define TENFOLD_REDUCTION(T, ...)                                                                  \
    TENFOLD_ONCE void reduce_along_kernel<reduce_stage<__VA_ARGS__, read<T>>>(const block&);       \
    TENFOLD_ONCE void reduce_across_kernel<reduce_stage<__VA_ARGS__, read<T>>>(const block&);      \
    TENFOLD_ONCE void merge_along<reduce_stage<__VA_ARGS__, read<T>>>(const merger&);              \
    TENFOLD_ONCE void merge_across<reduce_stage<__VA_ARGS__, read<T>>>(const merger&)
#define TENFOLD_ARITHMETIC(T, Op)                                                                  \
    TENFOLD_ONCE void map_kernel<map_stage<call<T, Op, read<T>, read<T>>>>(const block&);          \
    TENFOLD_ONCE void map_kernel<map_stage<call<T, Op, read<T>, read_statistic<T>>>>(const block&)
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
    TENFOLD_ONCE void map_kernel<map_stage<read<T>>>(const block&)
TENFOLD_KERNELS(float);
TENFOLD_KERNELS(double);
TENFOLD_ONCE void map_kernel<map_stage<read<index_t>>>(const block&);

} // namespace cpu
} // namespace tenfold::detail::inline TENFOLD_ABI

#undef TENFOLD_KERNELS
#undef TENFOLD_ARITHMETIC
#undef TENFOLD_REDUCTION
#undef TENFOLD_PACKING
#undef TENFOLD_ONCE
