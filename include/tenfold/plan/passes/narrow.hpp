// A shape op cannot see into a stage, so this pass takes it there. From a graph whose elementwise
// stages are read through slices, flips and reshapes, to one where they compute no more than is
// read: each view on its own, in its reader's order, or else the box that holds them all.
#pragma once

#include <tenfold/core/reshape.hpp>
#include <tenfold/plan/passes/group.hpp>
#include <tenfold/plan/passes/routes.hpp>
#include <tenfold/plan/passes/share.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// The elements of a row-major result that one operand reads.
struct result_view {
    int rank;
    loop_dims shape{}; ///< the reader's, with 1 where it repeats an element
    operand& read;
    const affine_index* indices = nullptr; ///< along each axis of the result, if they are affine

    result_view(arena& memory, const stage& reader, operand& o, const stage& s)
        : rank(reader.rank), read(o) {
        for (int k = 0; k < rank; ++k) shape[k] = o.stride[k] == 0 ? 1 : reader.shape[k];
        auto* const found = memory.take<affine_index>(s.rank);
        for (int j = 0; j < s.rank; ++j) {
            const auto index = strided_box{rank, shape, o.stride, o.offset}.index_along(
                s.output().stride[j], s.shape[j]);
            if (!index) return;
            found[j] = *index;
        }
        indices = found;
    }

    index_t size() const {
        index_t count = 1;
        for (int k = 0; k < rank; ++k) count *= shape[k];
        return count;
    }

    /// Turns an operand over the axes of stage `s` into one over this view, if strides can.
    bool apply(const stage& s, operand& o) const {
        loop_dims stride{}, dense{};
        if (indices != nullptr) {
            for (int j = 0; j < s.rank; ++j) {
                o.offset += indices[j].origin * o.stride[j];
                for (int k = 0; k < rank; ++k) stride[k] += indices[j].step[k] * o.stride[j];
            }
        } else {
            set_dense_strides(dense, shape, rank);
            if (size() != s.result_size(s.shape) ||
                !std::equal(&dense[0], &dense[rank], read.stride.begin()) ||
                !restride(s.rank, s.shape.begin(), o.stride.begin(), rank, shape.begin(),
                          stride.begin(), 1))
                return false;
        }
        o.stride = stride;
        return true;
    }
};

class narrower {
  public:
    narrower(graph& g, int id) : g_(g), id_(id), s_(g[id]), uses_(memory_.take<use>(s_.readers)) {
        for_each_read(g, id, [&](const stage& reader, operand& o) {
            new (uses_ + count_++) use{{memory_, reader, o, s_}, 0, id};
        });
    }

    void run() {
        loop_dims low{}, shape = s_.shape;
        if (std::ranges::all_of(uses(), [](const use& u) { return u.view.indices != nullptr; })) {
            for (int j = 0; j < s_.rank; ++j) {
                index_t high = 0;
                low[j] = s_.shape[j];
                for (const use& u : uses())
                    low[j] = least(low[j], u.view.indices[j].low),
                    high = most(high, u.view.indices[j].high);
                shape[j] = high - low[j] + 1;
            }
        }
        if (views_are_less_work(s_.result_size(shape))) split();
        else if (shape != s_.shape) crop(low, shape);
    }

  private:
    /// Copies would multiply down a chain of stencils.
    static constexpr int most_copies = 7;

    struct use {
        result_view view;
        int alike; ///< the first use with the same view
        int stage;
    };

    graph& g_;
    int id_;
    stage& s_;
    stack_arena<4096> memory_;
    use* uses_;
    int count_ = 0;

    std::span<use> uses() const { return {uses_, uses_ + count_}; }

    bool views_are_less_work(index_t left) const {
        for (int k = 0, copies = 0; k < count_; ++k) {
            use& u = uses_[k];
            while (u.alike < k &&
                   (!same_elements(uses_[u.alike].view.read, u.view.read, u.view.rank) ||
                    uses_[u.alike].view.shape != u.view.shape))
                ++u.alike;
            if (u.alike != k) continue;
            left -= u.view.size();
            if (left < 0 || copies++ > least(most_copies, g_.copies_left)) return false;
        }
        for (const use& u : uses())
            for (operand input : s_.inputs())
                if (!u.view.apply(s_, input)) return false;
        return true;
    }

    static void reshape(stage& s, int rank, const loop_dims& shape) {
        s.rank = rank;
        s.shape = shape;
        clear_axes(s.output().stride);
        set_dense_strides(s.output().stride, shape, rank);
    }

    /// Has the stage and copies of it compute its distinct views.
    void split() const {
        // The stage itself goes last, as the others are copied from it.
        for (int k = count_ - 1; k >= 0; --k) {
            if (uses_[k].alike != k) continue;
            if (k > 0) {
                uses_[k].stage = duplicate(g_, id_);
                for (use& later : uses().subspan(static_cast<std::size_t>(k) + 1))
                    later.stage += later.stage > id_ ? 1 : 0;
            }
            stage& narrowed = g_[uses_[k].stage];
            for (operand& input : narrowed.inputs()) uses_[k].view.apply(s_, input);
            reshape(narrowed, uses_[k].view.rank, uses_[k].view.shape);
        }
        bool has_copies = false;
        for (const use& u : uses()) {
            operand& o = u.view.read;
            o.stage = uses_[u.alike].stage;
            o.offset = 0;
            assign_axes(o.stride, g_[o.stage].output().stride);
            has_copies = has_copies || o.stage != id_;
        }
        if (has_copies) count_readers(g_);
    }

    void crop(const loop_dims& low, const loop_dims& shape) const {
        for (operand& o : s_.inputs()) {
            for (int j = 0; j < s_.rank; ++j) {
                o.offset += low[j] * o.stride[j];
                if (shape[j] == 1) o.stride[j] = 0;
            }
        }
        reshape(s_, s_.rank, shape);
        for (const use& u : uses()) {
            operand o = s_.output();
            for (int j = 0; j < s_.rank; ++j) o.offset -= low[j] * o.stride[j];
            u.view.apply(s_, o);
            u.view.read.offset = o.offset;
            u.view.read.stride = o.stride;
        }
    }
};

/// Has the readers of a stage that only copies a contiguous tensor read that instead.
inline bool skip_copy(const graph& g, int id) {
    stage& s = g[id];
    const operand& from = *s.first;
    if (!s.info->copies || s.input_count != 1 || from.from != source::memory || !from.is_affine() ||
        !std::equal(&from.stride[0], &from.stride[s.rank], s.output().stride.begin()))
        return false;
    for_each_read(g, id, [&](const stage&, operand& o) {
        o.from = source::memory;
        o.stage = none;
        o.data = static_cast<const std::byte*>(from.data) + from.offset * from.element->size;
    });
    s.readers = 0;
    return true;
}

inline void narrow_stages(graph& g) {
    for (int id = g.last(); id >= 0; --id) {
        const stage& s = g[id];
        if (!s.is_map() || s.is_result || s.is_piece || s.readers == 0 || s.elements() == 0 ||
            skip_copy(g, id))
            continue;
        // As in most stencils, several views that each take most of it leave little to spare.
        bool is_needed_whole = false, are_several = false, takes_most = false;
        const operand* first = nullptr;
        for_each_read(g, id, [&](const stage& reader, const operand& o) {
            axis_numbers match;
            index_t size = 1;
            for (int k = 0; k < reader.rank; ++k) size *= o.stride[k] == 0 ? 1 : reader.shape[k];
            if (first == nullptr) first = &o;
            are_several = are_several || o.offset != first->offset;
            takes_most = takes_most || size > s.elements() / 2;
            is_needed_whole = is_needed_whole || (are_several && takes_most) ||
                              o.through != nullptr || o.range != nullptr || reader.transforms() ||
                              match_axes(reader, o, s, match);
        });
        if (!is_needed_whole) narrower(g, id).run();
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI
