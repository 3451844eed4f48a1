// A player runs along a floor among obstacles, and jumps over whatever stops it.
//
//   player [sphere|capsule|box] [velocity|force]
#include <hitbench/world.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#define DT (1.0F / 60)
#define RUN_SPEED 4.0F
#define JUMP_SPEED 5.0F
#define FINISH_LINE 14.0F

enum { MAX_CONTACTS = 16, MAX_FRAMES = 900 };

static hit_status build_level(hit_world *world) {
    const hit_shape pieces[] = {
        hit_obb((hit_vec3){0, -0.5F, 0}, (hit_vec3){50, 0.5F, 50}),
        hit_obb((hit_vec3){4, 0.3F, 0}, (hit_vec3){0.25F, 0.3F, 5}),
        hit_capsule((hit_vec3){8, 1, 0.7F}, 0.4F, 1),
        hit_sphere((hit_vec3){11, 0, -0.5F}, 0.6F),
    };
    hit_status status = HIT_OK;
    for (size_t i = 0; i < sizeof pieces / sizeof *pieces && status == HIT_OK; i++) {
        hit_body_def def = hit_body_defaults(pieces[i]);
        def.fixed = true;
        status = hit_world_add(world, &def, NULL);
    }
    return status;
}

typedef struct senses {
    bool on_ground, blocked;
} senses;

static senses feel_contacts(const hit_world *world, hit_body player) {
    hit_body_contact contacts[MAX_CONTACTS];
    size_t count = 0;
    hit_body_contacts(world, player, contacts, MAX_CONTACTS, &count);
    senses felt = {false, false};
    for (size_t i = 0; i < count && i < MAX_CONTACTS; i++) {
        felt.on_ground |= contacts[i].normal.y >= cosf(0.1F); // within 0.1 rad of up
        felt.blocked |= contacts[i].normal.x < -0.7F;
    }
    return felt;
}

static hit_status steer(hit_world *world, hit_body player, bool by_force) {
    hit_body_state state;
    const hit_status status = hit_body_get(world, player, &state);
    if (status != HIT_OK) {
        return status;
    }
    hit_vec3 velocity = state.now.velocity;
    const senses felt = feel_contacts(world, player);
    if (felt.on_ground && felt.blocked) {
        printf("jumps at x = %.2f\n", state.now.shape.position.x);
        velocity.y = JUMP_SPEED;
    }
    if (by_force) {
        // There is no friction, so the force must also brake.
        const float gain = 5 * state.now.mass;
        hit_body_add_force(world, player,
                           (hit_vec3){gain * (RUN_SPEED - velocity.x), 0, gain * -velocity.z});
    } else {
        velocity = (hit_vec3){RUN_SPEED, velocity.y, 0};
    }
    return hit_body_set_velocity(world, player, velocity);
}

static bool choose_shape(const char *name, hit_shape *shape) {
    const hit_vec3 start = {0, 1, 0};
    *shape = strcmp(name, "sphere") == 0 ? hit_sphere(start, 0.4F)
             : strcmp(name, "box") == 0  ? hit_obb(start, (hit_vec3){0.3F, 0.8F, 0.3F})
                                         : hit_capsule(start, 0.3F, 0.5F);
    return shape->kind != HIT_CAPSULE || strcmp(name, "capsule") == 0;
}

int main(int argc, char **argv) {
    const char *steering = argc > 2 ? argv[2] : "velocity";
    const bool by_force = strcmp(steering, "force") == 0;
    hit_shape shape;
    if (!choose_shape(argc > 1 ? argv[1] : "capsule", &shape) ||
        (!by_force && strcmp(steering, "velocity") != 0)) {
        fputs("usage: player [sphere|capsule|box] [velocity|force]\n", stderr);
        return 2;
    }
    hit_body_def def = hit_body_defaults(shape);
    def.mass = 70;

    hit_world *world = NULL;
    hit_body player = {0};
    hit_vec3 at = shape.position;
    hit_status status = hit_world_create(NULL, &world);
    status = status ? status : build_level(world);
    status = status ? status : hit_world_add(world, &def, &player);
    int frame = 0;
    for (; frame < MAX_FRAMES && at.x < FINISH_LINE && status == HIT_OK; frame++) {
        status = steer(world, player, by_force);
        status = status ? status : hit_world_step(world, DT, NULL, NULL);
        status = status ? status : hit_body_position(world, player, &at);
    }
    hit_world_destroy(world);
    if (status != HIT_OK) {
        fprintf(stderr, "player: %s\n", hit_status_message(status));
        return 1;
    }
    printf("is at (%.2f, %.2f, %.2f) after %.2f s\n", at.x, at.y, at.z, (float)frame * DT);
    return at.x >= FINISH_LINE ? 0 : 1;
}
