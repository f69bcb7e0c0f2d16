/* A made-up dosing pump for a water tank: floats, a sensor and a motor. */
#include <stdbool.h>
#include <stdint.h>

#define TARGET_PH 7.2f
#define DEAD_BAND 0.25f
#define MAX_STROKES 40

int16_t read_flow(void);
void run_pump(uint8_t strokes);

uint16_t strokes_today;
bool alarm_on;

bool dose(float ph, bool manual)
{
    int16_t flow = read_flow();
    uint8_t strokes;

    alarm_on = ph < 4.0f || ph > 10.5f;
    if (alarm_on || (flow <= 0 && !manual))
        return false;
    if (ph <= TARGET_PH + DEAD_BAND)
        return false;

    strokes = ph > 8.5 ? MAX_STROKES : 10;
    if (flow < 200 && strokes_today > 500)
        strokes /= 2;
    strokes_today += strokes;
    run_pump(strokes);
    return true;
}
