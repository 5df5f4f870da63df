/* Seeded scenes that press on the filters: objects of every kind that graze the cameras' planes
 * and distance limits, by amounts from one rounding of a double up to many steps of a node. */
#ifndef FCULL_TESTS_SUPPORT_HARD_SCENES_H
#define FCULL_TESTS_SUPPORT_HARD_SCENES_H

#include "support/testing.h"

typedef struct {
    uint64_t seed;
    size_t objects;
    double offset, size; /* where the scene is, and the size of its objects */
    bool shapes;         /* spheres, transforms and padding, beside plain boxes */
    bool rules;          /* layers and distances */
    bool oddities;       /* objects that are endless, empty or always visible */
} hard_recipe;

fcull_scene *hard_scene(const hard_recipe *recipe);

/* Fails the test if it cannot be made. */
fcull_culler *culler_of_strategy(const fcull_scene *scene, size_t number, unsigned threads);

/* Checks an index's structure, then its answer for every camera on every instruction set. */
void require_agreement(const fcull_culler *culler);

/* The same for a fresh index of every strategy. */
void require_all_strategies_agree(const fcull_scene *scene, unsigned threads);

#endif
