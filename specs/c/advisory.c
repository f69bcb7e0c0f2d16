/* A made-up collision-avoidance advisory. It is an example for testing, and must not fly. */
#include <stdio.h>
#include <stdlib.h>

#define LAYERS 4
#define MIN_CLOSURE 30      /* knots */
#define NEAR_RANGE 1200     /* metres */
#define LEVEL_RATE 500      /* feet a minute */
#define CROSSING_MARGIN 150 /* feet */
#define FLOOR 1100          /* feet above the ground */
#define CEILING 41000

typedef int bool;

enum advice { CLEAR, TRAFFIC, CLIMB, DESCEND, HOLD_LEVEL };
enum intent { NO_INTENT, WILL_CLIMB, WILL_DESCEND };

int own_altitude, own_rate, ground_clearance;
int other_altitude, other_rate;
int range, closure;
int layer;
int gap_if_climbing, gap_if_descending;
int other_intent;
bool other_equipped, track_is_firm, gear_down;

static int safe_gap[LAYERS];

void load_thresholds(void)
{
    safe_gap[0] = 350;
    safe_gap[1] = 450;
    safe_gap[2] = 600;
    safe_gap[3] = 700;
}

static bool is_below(), is_above(), prefers_climb();

static bool is_level(rate)
int rate;
{
    return rate <= LEVEL_RATE && rate >= -LEVEL_RATE;
}

static bool is_threat(void)
{
    return track_is_firm && (closure > MIN_CLOSURE || range < NEAR_RANGE)
        && abs(own_altitude - other_altitude) < 2 * safe_gap[layer];
}

static bool can_climb(void)
{
    if (own_altitude >= CEILING || (gear_down && own_rate < 0))
        return 0;
    if (prefers_climb())
        return is_below() || gap_if_climbing >= safe_gap[layer];
    /* The first and last conditions are coupled. */
    return (is_above() && gap_if_climbing >= safe_gap[layer])
        || (!is_above() && other_rate < -LEVEL_RATE);
}

static bool can_descend(void)
{
    if (ground_clearance < FLOOR)
        return 0;
    if (prefers_climb())
        return is_below() && gap_if_descending >= safe_gap[layer] && !is_level(other_rate);
    return is_above() || gap_if_descending >= safe_gap[layer];
}

static bool prefers_climb()
{
    int bias = is_above() ? CROSSING_MARGIN : 0;
    return gap_if_climbing + bias > gap_if_descending;
}

static bool is_below() { return own_altitude < other_altitude; }
static bool is_above() { return other_altitude < own_altitude; }

int advise(void)
{
    bool coordinated = other_equipped && other_intent != NO_INTENT;
    bool up, down;

    if (!is_threat())
        return CLEAR;
    if (coordinated && other_intent == WILL_CLIMB && can_descend())
        return DESCEND;
    if (coordinated && other_intent == WILL_DESCEND && can_climb())
        return CLIMB;

    up = can_climb() && is_above();
    down = can_descend() && is_below();
    /* No aircraft is both above and below another, so this cannot be true. */
    if (up && down)
        return TRAFFIC;
    if (up)
        return CLIMB;
    if (down)
        return DESCEND;
    return is_level(own_rate) && is_level(other_rate) ? HOLD_LEVEL : TRAFFIC;
}

int main(argc, argv)
int argc;
char *argv[];
{
    int *fields[] = {&own_altitude, &other_altitude, &range, &closure, &track_is_firm};
    int i;

    for (i = 1; i < argc && i <= 5; i++)
        *fields[i - 1] = atoi(argv[i]);
    load_thresholds();
    printf("%d\n", advise());
    return 0;
}
