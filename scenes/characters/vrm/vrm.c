#include "scenes/characters/vrm/vrm.h"

#include <stdlib.h>

#include "scenes/characters/vrm/rig.h"

static bool read_rig(rig *avatar, const field *root, failure *why) {
    const field extensions = member(root, "extensions");
    const field version_0 = member(&extensions, "VRM"), version_1 = member(&extensions, "VRMC_vrm");
    const field springs = member(&extensions, "VRMC_springBone");
    const bool is_version_1 = springs.value || version_1.value;
    if (!is_version_1 && !version_0.value) {
        return fail(why,
                    "%s: this glTF file is not an avatar: it has none of the extensions VRM, "
                    "VRMC_vrm and VRMC_springBone",
                    root->key);
    }
    const field *vrm = is_version_1 ? &version_1 : &version_0;
    const field humanoid = member(vrm, "humanoid");
    return read_object(*vrm, NULL, why) && read_nodes(avatar, member(root, "nodes"), why) &&
           (is_version_1
                ? read_spring_bone(avatar, springs, why)
                : read_secondary_animation(avatar, member(vrm, "secondaryAnimation"), why)) &&
           add_sway(avatar, member(&humanoid, "humanBones"), why);
}

bool cast_from_vrm(const field *root, cast *avatar, failure *why) {
    rig reading = {.out = avatar};
    const bool valid = read_rig(&reading, root, why);
    free(reading.nodes);
    return valid;
}
