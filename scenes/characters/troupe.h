// A troupe is copies of a cast, alive in a crowd.
#pragma once

#include "scenes/characters/cast.h"

typedef struct troupe troupe;

// The stage that a troupe adds to a profile, before those of the library.
#define STAGE_ANIMATE "animate"

// The cast must outlive the troupe, and its indices must be in range. Copy 0 is the cast as
// written; the others stand on a grid beside it, at other points of their animation. All start
// at rest in their pose of time 0. A failure names the part at fault, such as a cycle of parents,
// a chain whose joints do not descend from each other, or a joint of another character.
troupe *troupe_create(const cast *description, size_t copies, failure *why);
void troupe_destroy(troupe *players);

// More copies than this would take too much memory, and are refused.
size_t troupe_most_copies(const cast *description);

// Applies the changes that are due, animates to the next frame's time and updates the crowd.
hit_status troupe_advance(troupe *players, const hit_tuning *tuning, hit_profile *profile);

// Goes back to time 0.
hit_status troupe_rewind(troupe *players, const hit_tuning *tuning);

// Gives one copy's object another component, until the next rewind.
hit_status troupe_equip(troupe *players, size_t copy, size_t object,
                        const cast_collision *collision);

hit_crowd *troupe_crowd(const troupe *players);
size_t troupe_frame(const troupe *players); // the updates since time 0

// Handles, in the cast's order.
const hit_object *troupe_objects(const troupe *players, size_t copy);
const hit_cloth *troupe_cloths(const troupe *players, size_t copy);
const hit_asset *troupe_assets(const troupe *players);
const hit_group *troupe_groups(const troupe *players);

// The places in the cast of a hit_candidate's object (of any copy) and asset.
size_t troupe_object_index(const troupe *players, hit_object object);
size_t troupe_asset_index(const troupe *players, hit_asset asset);
