// For each trial dispersion and sample, sums one byte of every channel, shifted by the channel's delay.
constexpr int CHANNELS = 1536, ROW_BYTES = 25650, TRIALS = 2048, SAMPLES = 25000;
constexpr int TILE_X = 2, TILE_Y = 2;

// The grid has a thread for each output, so three blocks in four find nothing to do.
__global__ void dedisperse(float *out, const unsigned char *in, const float *delays) {
    for (int y = 0; y < TILE_Y; y++) {
        int trial = (blockIdx.y * TILE_Y + y) * blockDim.y + threadIdx.y;
        for (int x = 0; x < TILE_X; x++) {
            int sample = (blockIdx.x * TILE_X + x) * blockDim.x + threadIdx.x;
            if (trial >= TRIALS || sample >= SAMPLES)
                continue;
            float dispersion = 0.02f * trial, sum = 0;
            for (int channel = 0; channel < CHANNELS; channel++)
                sum += in[channel * ROW_BYTES + sample + unsigned(dispersion * delays[channel])];
            out[trial * SAMPLES + sample] = sum;
        }
    }
}
