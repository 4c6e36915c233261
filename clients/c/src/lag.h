/* Estimates how far a packet's arrival is from its time. It averages jitter, ignores
 * a spike, such as a frozen client makes, and follows a lasting step at once. */
#ifndef MLRC_LAG_H
#define MLRC_LAG_H

#include "mlrc.h"

/* It has seen no packet when zeroed. */
struct lag_filter {
    mlrc_time value;
    mlrc_time updated;
    int64_t deviation_ns; /* mean absolute */
    int64_t samples;      /* since the last step */

    mlrc_time outlier; /* the last sample, if that was far from the value */
    int outliers;      /* how many in a row agreed with it */
};

/* Takes in the newest packet's time and when it arrived. */
void mlrc_lag_observe(struct lag_filter *f, mlrc_time sent, mlrc_time now);

#endif
