#include "tests/support/command.h"

static const char *on_h100(const char *options) {
    return answer_to(text_of("occupancy --gpu h100-sxm5 %s", options));
}

Test(occupancy_command, shows_each_limit_and_names_the_least) {
    const char *json = on_h100("--block 32,4,2 --regs 64 --shared 96KiB --json");
    EXPECT_EQ(json_number(json, "limits.threads"), 2048 / 256);
    EXPECT_EQ(json_number(json, "limits.registers"), 65536 / 64 / 256);
    EXPECT_EQ(json_number(json, "blocks_per_sm"), 228 / (96 + 1));
    EXPECT_TEXT(json_at(json, "limiter"), "shared_memory");
    json = answer_to("occupancy --gpu mi300x --block 256 --regs 32 --sgprs 102 --json");
    EXPECT_EQ(json_number(json, "blocks_per_sm"), 800 / 102);
    EXPECT_TEXT(json_at(json, "limiter"), "scalar_registers");
}

Test(occupancy_command, the_opt_in_starts_above_48_kib_where_there_is_one) {
    EXPECT_TEXT(json_at(on_h100("--block 32 --regs 8 --shared 49152 --json"), "needs_opt_in"),
                "false");
    EXPECT_SAYS(on_h100("--block 32 --regs 8 --shared 49153"), "Above 48 KiB*opt-in");
    const char *json =
        answer_to("occupancy --gpu mi300x --block 64 --regs 8 --shared 64KiB --json");
    EXPECT_TEXT(json_at(json, "needs_opt_in"), "false");
}

Test(occupancy_command, a_block_that_cannot_launch_is_an_answer) {
    const char *json = on_h100("--block 1024 --regs 65 --json");
    EXPECT_EQ(json_number(json, "blocks_per_sm"), 0);
    EXPECT_SAYS(json_at(json, "reason"), "65 registers*limit of 64");
    EXPECT_SAYS(on_h100("--block 64,32 --regs 8"), "cannot launch*2048 threads");
    EXPECT_SAYS(on_h100("--block 32 --regs 8 --shared 228KiB"), "cannot launch*232448");
}

/* 65536 / (4 x 256) registers, and 228 / 4 - 1 KiB. */
Test(occupancy_command, tells_what_would_let_one_more_block_fit) {
    EXPECT_SAYS(on_h100("--block 256 --regs 72 --shared 64KiB"),
                "4 blocks would fit with --regs 64 --shared 57344.");
}

Test(occupancy_command, set_changes_the_gpu) {
    EXPECT_SAYS(on_h100("--block 32 --regs 8 --set sm.max_blocks=5"), "5 blocks per SM");
}

Test(occupancy_command, bad_options_are_refused_by_name) {
    EXPECT_SAYS(refusal_of("occupancy --block 32"), "--gpu");
    EXPECT_SAYS(refusal_of("occupancy --gpu t4"), "--block");
    const char *const blocks[] = {"0", "-1", "1.5", "''", "32,", "1,1,1,1", "65536,65536", "1KiB"};
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++)
        EXPECT_SAYS(refusal_of(text_of("occupancy --gpu t4 --block %s", blocks[i])),
                    "--block cannot");
    EXPECT_SAYS(refusal_of("occupancy --gpu t4 --block 32 --regs -1"), "--regs cannot");
    EXPECT_SAYS(refusal_of("occupancy --gpu t4 --block 32 --shared 1e300"), "--shared cannot");
}
