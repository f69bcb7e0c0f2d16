/* Made up, like the rest of this folder. */
#define MAX_RATE 500

int rate_of(int dose, int minutes);
