#include "io/json/key_rules.h"

#include <stdio.h>

#include "base/memory.h"
#include "io/json/keys.h"

#define PLACES_SCENE "seems to place the whole scene; apply it to each object and camera"
#define MOVES                                                                                      \
    " localposition worldposition worldpos localpos pos position loc location translation "        \
    "translate offset pivot x y z "
#define TURNS                                                                                      \
    " rot rotation rotate quat quaternion orientation euler eulerangles yaw pitch roll heading "   \
    "localrotation matrixworld worldmatrix modelmatrix localtoworld localtoworldmatrix "           \
    "worldtransform basis matrix mtx xform xf tm trs transform transformation pose placement "     \
    "world "
#define SCALES " scale scaling scl localscale "

#define EXEMPTS_OBJECT                                                                             \
    "is not read; give an object that must not be culled \"always_visible\": true"
#define HIDES_OBJECT                                                                               \
    "is not read; leave a hidden object out or give it \"layers\": 0, or move the key under "      \
    "\"extras\" to have it culled like any other"
#define BANKS_OR_ZOOMS                                                                             \
    "is not read here; to bank or zoom, give the path as a list of waypoints, each with its own "  \
    "up or fov_y_degrees"
/* The units of other tools' shifts depend on the sensor and how it is fitted, so none of them is
 * another spelling of `shift`. */
#define SHIFTS_LENS                                                                                \
    "is not read; give the lens \"shift\": [x, y], in shares of the picture's own width and "      \
    "height, or give a projection matrix"

/* Marks words that also end many harmless keys, as "enabled" and "up" do. */
#define WHOLE_KEYS "="

const key_rule KEY_RULES[] = {
    {WHOLE_KEYS " up ups fov fovs fovy fovx yfov fovdegrees fovydegrees fovxdegrees fieldofview "
                "focallength perspective orthographic projection ",
     IN_WAYPOINT, IF_NULL, BANKS_OR_ZOOMS},
    {WHOLE_KEYS " roll rolls ", IN_WAYPOINT, IF_ZERO, BANKS_OR_ZOOMS},
    {WHOLE_KEYS " shiftx shifty lensshift filmoffset viewoffset ", BESIDE_LENS, IF_ZERO,
     SHIFTS_LENS},
    {WHOLE_KEYS " principalpoint cx cy ", BESIDE_LENS, IF_NULL, SHIFTS_LENS},
    {WHOLE_KEYS " shift ", BESIDE_LENS, IF_ZERO, "belongs inside perspective or orthographic"},
    {WHOLE_KEYS " zoom ", BESIDE_LENS, IF_ONE,
     "is not read; give the zoomed field of view or size"},
    {MOVES, IN_OBJECT, IF_ZERO, PLACES_OBJECT},
    {TURNS, IN_OBJECT, IF_IDENTITY, PLACES_OBJECT},
    {SCALES, IN_OBJECT, IF_ONE, PLACES_OBJECT},
    {MOVES, BESIDE_TARGET, IF_ZERO, PLACES_CAMERA},
    {TURNS "lookat direction dir upvector tilt bank ", BESIDE_TARGET, IF_IDENTITY, PLACES_CAMERA},
    {" offset ", IN_CAMERA | IN_PART, IF_ZERO, PLACES_CAMERA},
    {MOVES "origin ", IN_SCENE, IF_ZERO, PLACES_SCENE},
    {TURNS, IN_SCENE, IF_IDENTITY, PLACES_SCENE},
    {" scale scaling worldscale rootscale globalscale ", IN_SCENE, IF_ONE, PLACES_SCENE},
    {" upaxis upvector worldup ", IN_SCENE | BESIDE_TARGET, IF_Y, "is not read; write \"up\""},
    {" parent parentid parentname parentindex father attachedto relativeto ",
     IN_OBJECT | BESIDE_TARGET, IF_EMPTY,
     "suggests a hierarchy, which is not read. Give bounds, transforms and poses in world space, "
     "and move it under \"extras\""},
    {" children child childnodes instances ", IN_SCENE | IN_OBJECT | IN_CAMERA, IF_EMPTY,
     "is not read, so what it holds would be lost. List every object under \"objects\", in world "
     "space, or move it under \"extras\""},
    {WHOLE_KEYS " culled cull culling cullable frustumculling ", IN_SCENE | IN_OBJECT | IN_CAMERA,
     IF_TRUE, EXEMPTS_OBJECT},
    {WHOLE_KEYS
     " nocull nevercull noculling ignoreculling disableculling nofrustumculling skipculling "
     "skipfrustumclipping ignorefrustumculling alwaysselectasactivemesh alwaysdraw alwaysrender "
     "forcevisible alwaysvisible infinitedistance ",
     IN_SCENE | IN_OBJECT | IN_CAMERA, IF_FALSE, EXEMPTS_OBJECT},
    {WHOLE_KEYS
     " visible isvisible enabled isenabled active isactive activeself activeinhierarchy ",
     IN_OBJECT, IF_TRUE, HIDES_OBJECT},
    {WHOLE_KEYS " hidden ishidden hide hiderender hiddeningame bhiddeningame disabled ", IN_OBJECT,
     IF_FALSE, HIDES_OBJECT},
    {" margin pad padding inflate expand grow ", IN_SCENE | IN_OBJECT | IN_CAMERA | IN_PART,
     IF_ZERO, "seems to grow bounds; give each object \"padding\", or use --pad"},
    {" customaabb positiveboundsextension negativeboundsextension ", IN_OBJECT, IF_ZERO,
     "seems to change the bounds; give the object the bounds that it is culled by"},
    {" maxdistance mindistance maxdist mindist drawdistance maxdrawdistance mindrawdistance "
     "ldmaxdrawdistance cachedmaxdrawdistance culldistance culldistances layerculldistances "
     "viewdistance renderdistance loddistance loddistances visibilityrange visibilityrangebegin "
     "visibilityrangeend ",
     IN_SCENE | IN_OBJECT | IN_CAMERA | IN_PART, IF_ZERO,
     "seems to limit the distance; write \"max_distance\" on a camera or object, or "
     "\"min_distance\" on an object"},
    {" layers layermask cullmask cullingmask ", IN_OBJECT | IN_CAMERA | IN_PART, IF_ZERO,
     "seems to choose layers; write \"layers\", a 32-bit mask, on the object or camera"},
    {" near far znear zfar nearclip farclip nearplane farplane nearclipplane farclipplane minz "
     "maxz clipstart clipend fov vfov hfov fovy fovx yfov xfov fieldofview aspect aspectratio "
     "focallength orthographicsize orthoscale orthowidth left right top bottom ",
     BESIDE_LENS, IF_ZERO,
     "seems to belong to the lens, but is not read here. perspective holds fov_y_degrees or "
     "fov_x_degrees and aspect, orthographic holds width and height, and both hold near, far and "
     "shift"},
    {" clippingplanes clipplanes ", IN_SCENE | IN_CAMERA, IF_EMPTY,
     "is not read; give the camera all its planes under \"planes\""},
    {WHOLE_KEYS " reversedz reversez reverseddepth reverseddepthbuffer ", IN_SCENE | IN_CAMERA,
     IF_FALSE, "is not read; write \"depth_range\": [1, 0]"},
    {WHOLE_KEYS " rowmajor transposed transpose ", IN_SCENE | IN_OBJECT | IN_CAMERA, IF_FALSE,
     "is not read; write \"matrix_layout\": \"row-major\""},
};

const size_t KEY_RULE_COUNT = COUNT_OF(KEY_RULES);
_Static_assert(COUNT_OF(KEY_RULES) < 32, "each rule has a bit");

/* A key with one of these words is about something else, as uv_offset and colorMatrix are. */
static const char OTHER_SUBJECTS[] =
    " uv tex texture map color colour material normal emissive light lights lightmap sun shadow "
    "shadows fog wind audio sound time frame animation anim byte file index buffer vertex label "
    "film text font ui icon editor physics collision collider colliders gravity occlusion backface "
    "face sorting meta metadata user userdata ";

/* Words that may follow the one that says what a key is, as in pos_x and rotationDegrees. */
static const char QUALIFIERS[] = " x y z w xyz xyzw wxyz d deg degrees rad radians ws local vec "
                                 "vector factor ";

static bool is_listed(const char *word, const char *list)
{
    char spaced[JSON_KEY_SIZE + 2];
    snprintf(spaced, sizeof spaced, " %s ", word);
    return *word && strstr(list, spaced);
}

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_small_letter(char c)
{
    return c >= 'a' && c <= 'z';
}

/* Copies the first word of a snake_case or camelCase key in lower case, and returns the rest. */
static const char *next_word(const char *key, char word[JSON_KEY_SIZE])
{
    while (*key && !is_capital(*key) && !is_small_letter(*key))
        key++;
    size_t length = 0;
    while (is_capital(key[length]))
        length++;
    if (length > 1 && is_small_letter(key[length])) {
        length--; /* the last capital starts the next word, as in UVOffset */
    } else {
        while (is_small_letter(key[length]))
            length++;
    }
    char copy[JSON_KEY_SIZE];
    snprintf(copy, sizeof copy, "%.*s", (int)min_size(length, sizeof copy - 1), key);
    key_fold(word, copy);
    return key + length;
}

uint32_t key_rules_for(const char *key)
{
    char whole[JSON_KEY_SIZE], word[JSON_KEY_SIZE], last[JSON_KEY_SIZE] = "";
    key_fold(whole, strncmp(key, "m_", 2) == 0 ? key + 2 : key); /* Unity's prefix */
    bool other_subject = false;
    while (*key) {
        key = next_word(key, word);
        other_subject |= is_listed(word, OTHER_SUBJECTS);
        if (*word && !is_listed(word, QUALIFIERS))
            memcpy(last, word, strlen(word) + 1);
    }
    uint32_t rules = 0;
    for (size_t i = 0; i < COUNT_OF(KEY_RULES); i++) {
        const bool whole_only = KEY_RULES[i].words[0] == WHOLE_KEYS[0];
        const bool by_last_word =
            !other_subject && !whole_only && is_listed(last, KEY_RULES[i].words);
        if (by_last_word || is_listed(whole, KEY_RULES[i].words))
            rules |= (uint32_t)1 << i;
    }
    return !rules && other_subject ? OTHER_SUBJECT : rules;
}
