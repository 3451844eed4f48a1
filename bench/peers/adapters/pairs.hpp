// Turns a function of one pair of a peer's shapes into a pair_adapter.
#pragma once

#include <iterator>
#include <memory>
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

template <auto query>
struct pair_loop;

// `Motion` is hit_vec3 for a sweep, and otherwise nothing.
template <typename Answer, typename A, typename B, typename... Motion,
          Answer (*query)(A &, B &, Motion...)>
struct pair_loop<query> {
    using arrays = pair_arrays<std::remove_const_t<A>, std::remove_const_t<B>>;

    static void *create(const pair_input *input) {
        return new arrays(*input, sizeof...(Motion) > 0);
    }

    static void destroy(void *shapes) { delete static_cast<arrays *>(shapes); }

    // The query is inlined into the loop, with all that the peer's headers allow.
    [[gnu::flatten]] static void run(void *shapes, void *answers) {
        const arrays &pairs = *static_cast<arrays *>(shapes);
        A *a = pairs.a.shapes;
        B *b = pairs.b.shapes;
        [[maybe_unused]] const hit_vec3 *motion = pairs.motion.shapes;
        Answer *__restrict to = static_cast<Answer *>(answers);
        for (size_t i = 0, count = pairs.a.count; i < count; i++) {
            to[i] = query(a[i], b[i], Motion(motion[i])...);
        }
    }
};

template <auto query>
constexpr pair_adapter adapt(const char *case_name, const char *extra_work = NO_EXTRA_WORK) {
    using loop = pair_loop<query>;
    return {case_name, extra_work, loop::create, loop::destroy, loop::run};
}
