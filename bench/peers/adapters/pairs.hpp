// Turns a function of one pair of a peer's shapes into a pair_adapter.
#pragma once

#include <algorithm>
#include <iterator>
#include <memory>
#include <tuple>
#include <type_traits>

#include "bench/peers/adapter.h"

#define BUILT_WITH "; adapter: " ADAPTER_BUILD
#define QUOTED(text) #text
#define VERSION_TEXT(major, minor, patch) QUOTED(major) "." QUOTED(minor) "." QUOTED(patch)

inline constexpr peer_answer MISS = {HIT_MISS, {0, 0, 0}};
inline constexpr const char *NO_EXTRA_WORK = nullptr;
inline constexpr const char *FINDS_POINT = "also finds a contact point";
inline constexpr const char *FINDS_POINTS = "also finds several contact points";
inline constexpr const char *FINDS_CONTACT = "finds a whole contact";
inline constexpr const char *FINDS_DISTANCE = "finds the distance and the closest points";

// Each shape holds its own size, position and quaternion, and is built from a hit_shape in place,
// since some peers' shapes cannot be moved.
template <typename Shape>
class shape_array {
  public:
    template <typename Source>
    shape_array(size_t length, Source source)
        : count(length), shapes(std::allocator<Shape>().allocate(length)) {
        for (size_t i = 0; i < count; i++) {
            ::new (shapes + i) Shape(source(i));
        }
    }
    shape_array(const shape_array &) = delete;
    ~shape_array() {
        std::destroy_n(shapes, count);
        std::allocator<Shape>().deallocate(shapes, count);
    }

    const size_t count;
    Shape *const shapes;
};

template <typename A, typename B>
struct pair_arrays {
    shape_array<A> a;
    shape_array<B> b;
    shape_array<hit_vec3> motion;

    pair_arrays(const pair_input &input, bool moving)
        : a(input.count, [&](size_t i) { return input.a[i]; }),
          b(input.count, [&](size_t i) { return input.b[i]; }),
          motion(moving ? input.count : 0, [&](size_t i) { return input.motion[i]; }) {}
};

// A query takes two shapes, then any of a frame and, for a sweep, the motion. A frame is what
// comes of the shapes' quaternions, such as their matrices. Frames are made a block at a time,
// where no mispredicted branch waits for them. An adapter asks for one where that is faster.
inline constexpr size_t BLOCK = 32;

template <typename Argument>
struct block;

template <typename Frame>
struct block<const Frame &> {
    alignas(Frame) unsigned char room[BLOCK * sizeof(Frame)];
    Frame *items;

    template <typename Arrays>
    void fill(const Arrays &pairs, size_t first, size_t count) {
        items = reinterpret_cast<Frame *>(room);
        for (size_t i = 0; i < count; i++) {
            ::new (items + i) Frame(pairs.a.shapes[first + i], pairs.b.shapes[first + i]);
        }
    }
};

template <>
struct block<hit_vec3> {
    const hit_vec3 *items;

    template <typename Arrays>
    void fill(const Arrays &pairs, size_t first, size_t /*count*/) {
        items = pairs.motion.shapes + first;
    }
};

template <auto query>
struct pair_loop;

template <typename Answer, typename A, typename B, typename... More,
          Answer (*query)(const A &, const B &, More...)>
struct pair_loop<query> {
    using arrays = pair_arrays<A, B>;

    static void *create(const pair_input *input) {
        return new arrays(*input, (std::is_same_v<More, hit_vec3> || ...));
    }

    static void destroy(void *shapes) { delete static_cast<arrays *>(shapes); }

    // The query is inlined into the loop, with all that the peer's headers allow.
    [[gnu::flatten]] static void run(void *shapes, void *answers) {
        const arrays &pairs = *static_cast<arrays *>(shapes);
        const size_t most = (std::is_reference_v<More> || ...) ? BLOCK : pairs.a.count;
        [[maybe_unused]] std::tuple<block<More>...> more;
        for (size_t first = 0; first < pairs.a.count; first += most) {
            const size_t count = std::min(most, pairs.a.count - first);
            (std::get<block<More>>(more).fill(pairs, first, count), ...);
            const A *a = pairs.a.shapes + first;
            const B *b = pairs.b.shapes + first;
            Answer *__restrict to = static_cast<Answer *>(answers) + first;
            for (size_t i = 0; i < count; i++) {
                to[i] = query(a[i], b[i], std::get<block<More>>(more).items[i]...);
            }
        }
    }
};

template <auto query>
constexpr pair_adapter adapt(const char *case_name, const char *extra_work = NO_EXTRA_WORK) {
    using loop = pair_loop<query>;
    return {case_name, extra_work, loop::create, loop::destroy, loop::run};
}
