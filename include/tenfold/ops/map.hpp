// A user's own function as an elementwise op.
#pragma once

#include <tenfold/expr/map.hpp>

/// @page elementwise

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

namespace abi_types {

/// A user's function, with what the user has promised of it.
template <class F, bool Batches, bool Associative> struct promised_fn {
    using type = F;
    static constexpr bool takes_batches = Batches, is_associative = Associative;
    F function;
};

} // namespace abi_types

/// Tells the copies of one function from all others, where nothing else can.
struct origin {
    const std::uint64_t* counter = nullptr; ///< each shared library may have its own
    std::uint64_t number = 0;

    static constexpr origin fresh() { return std::is_constant_evaluated() ? origin{} : counted(); }
    friend constexpr bool operator==(origin a, origin b) {
        return a.counter != nullptr && a.counter == b.counter && a.number == b.number;
    }

  private:
    static origin counted() {
        static std::uint64_t count = 0;
        return {&count, __atomic_add_fetch(&count, 1, __ATOMIC_RELAXED)};
    }
};
struct no_origin {
    static constexpr no_origin fresh() { return {}; }
};

/// A user's function, with its result converted to Result. With Batches it is given SIMD batches.
template <class F, class Result, bool Batches> struct user_fn : elementwise_op {
    static constexpr const char* name = "map";
    static constexpr bool is_opaque = true;
    static constexpr bool costly = true; // for all we know
    template <class... Ts>
    static constexpr bool takes_packs = Batches && simd::batches_line_up<Result, Ts...>;

    static constexpr bool is_comparable = std::is_empty_v<F> || std::equality_comparable<F>;
    using origin_type = std::conditional_t<is_comparable, no_origin, origin>;

    F function;
    // Not [[no_unique_address]]: on a last member, nvcc and the host would disagree on the size.
    origin_type made = origin_type::fresh();

    template <class... Ps>
    TENFOLD_HD TENFOLD_FUSED constexpr auto operator()(const Ps&... xs) const {
        return simd::call_batchwise<Result>(function, xs...);
    }

    /// Two of them may share their results only if nothing can tell them apart.
    friend constexpr bool operator==([[maybe_unused]] const user_fn& a,
                                     [[maybe_unused]] const user_fn& b) {
        if constexpr (std::is_empty_v<F>) return true;
        else if constexpr (std::equality_comparable<F>) return a.function == b.function;
        else return a.made == b.made;
    }
};

template <class F> struct with_promises : std::type_identity<promised_fn<F, false, false>> {};
template <class F, bool Batches, bool Associative>
struct with_promises<promised_fn<F, Batches, Associative>>
    : std::type_identity<promised_fn<F, Batches, Associative>> {};
template <class F> using promises_of = typename with_promises<F>::type;
template <class F> using unwrapped_t = typename promises_of<F>::type;

template <class F> constexpr unwrapped_t<F> unwrapped(F f) {
    if constexpr (std::same_as<F, unwrapped_t<F>>) return f;
    else return std::move(f.function);
}

template <operand_like X> using argument_t = computed_t<operand_value_t<X>>;

template <class F, class... Ts>
concept function_of =
    std::copy_constructible<F> && std::invocable<const unwrapped_t<F>&, const Ts&...>;

template <class Result, class F> constexpr auto make_user_fn(F f) {
    return user_fn<unwrapped_t<F>, Result, promises_of<F>::takes_batches>{
        {}, detail::unwrapped(std::move(f))};
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// `f`, with the promise that it takes xsimd batches as well as single values, with the same
/// meaning. `map`, `reduce` and `scan` then give it batches, if all its types have one size.
template <std::copy_constructible F> constexpr auto vectorized(F f) {
    return detail::promised_fn<detail::unwrapped_t<F>, true,
                               detail::promises_of<F>::is_associative>{
        detail::unwrapped(std::move(f))};
}

/// `f`, with the promise that a `scan` may regroup its calls, and a `reduce` also reorder them.
/// They can then use threads, all of a GPU, and with `vectorized` SIMD lanes along the axis.
template <std::copy_constructible F> constexpr auto associative(F f) {
    return detail::promised_fn<detail::unwrapped_t<F>, detail::promises_of<F>::takes_batches, true>{
        detail::unwrapped(std::move(f))};
}

/// The result of `f` for the elements of the operands, each in its own type, or as a float if it is
/// a 16-bit one. `f` must be pure: it may run concurrently, and any number of times. What it throws
/// reaches the caller.
/// @like broadcast
template <class F, class... Xs>
    requires detail::operands<Xs...> && detail::function_of<F, detail::argument_t<Xs>...>
constexpr auto map(F f, Xs&&... xs) {
    using result = std::remove_cvref_t<
        std::invoke_result_t<const detail::unwrapped_t<F>&, const detail::argument_t<Xs>&...>>;
    return detail::make_map(detail::make_user_fn<result>(std::move(f)),
                            detail::hold_as<detail::argument_t<Xs>>(std::forward<Xs>(xs))...);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
