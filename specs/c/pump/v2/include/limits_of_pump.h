/* Made up, like the rest of this folder. */
#define MAX_RATE 450

int rate_of(int dose, int minutes);
