#include "traces/readers/accelsim/opcodes.h"

#include "model/config_file.h"
#include "traces/readers/accelsim/modifiers.h"

#include <glib.h>
#include <string.h>

#define PRODUCT(type, by)                                                                          \
    .op_class = OP_MATRIX, .mma = {.format = FORMAT_##type, .issuer = MMA_BY_##by}

/* A mnemonic may take in its first modifiers, and the longest that fits is chosen. */
static const struct {
    const char *mnemonics;
    OpcodeTraits traits;
} FAMILIES[] = {
    {"FCMP FSWZ FSWZADD RRO", {.op_class = OP_FP32}},
    {"FADD FADD32I FHADD FMUL FMUL32I", {.op_class = OP_FP32, .flops = 1}},
    {"FFMA FFMA32I FHFMA FADD2 FHADD2 FMUL2 FHMUL2", {.op_class = OP_FP32, .flops = 2}},
    {"FFMA2 FHFMA2", {.op_class = OP_FP32, .flops = 4}},
    {"DMNMX DSET DSETP", {.op_class = OP_FP64, .result_width = 2, .source_width = 2}},
    {"DADD DMUL", {.op_class = OP_FP64, .result_width = 2, .source_width = 2, .flops = 1}},
    {"DFMA", {.op_class = OP_FP64, .result_width = 2, .source_width = 2, .flops = 2}},
    {"HMNMX2 HSET2 HSETP2 VHMNMX HADD2.F32", {.op_class = OP_FP16}},
    {"HADD2 HADD2_32I HMUL2 HMUL2_32I", {.op_class = OP_FP16, .flops = 2}},
    {"HFMA2 HFMA2_32I QADD4 QMUL4", {.op_class = OP_FP16, .flops = 4}},
    {"QFMA4", {.op_class = OP_FP16, .flops = 8}},
    {"BFE BFI BMSK CS2R CSET CSETP F2FP FCHK FMNMX FSEL FSET FSETP I2FP I2IP IABS IADD IADD3 "
     "IADD32I ICMP IMNMX ISCADD ISCADD32I ISET ISETP LEA LEPC LOP LOP3 LOP32I MOV MOV32I P2R PLOP3 "
     "PRMT PSET PSETP R2P S2R SEL SGXT SHF SHL SHR VABSDIFF VABSDIFF4 VIADD VIADDMNMX VIMNMX "
     "VIMNMX3 VOTE XMAD B2R R2B BMOV GETLMEMBASE ELECT CSMTEST DECOMPRESS "
     "F2IP FMNMX3 IADD2 ISAD ISUB MOV64IUR QSPC RPCMOV SPARSIFY SUBFM SUCLAMP SUEAU VADD VISET "
     "VMNMX VOTE_VTG",
     {.op_class = OP_INTEGER}},
    {"CLMAD IDP IDP4A IMAD IMAD32I IMADSP IMUL IMUL32I", {.op_class = OP_MULTIPLY}},
    {"BREV FLO I2I MUFU POPC", {.op_class = OP_SPECIAL}},
    {"F2F F2I FRND I2F", {.op_class = OP_SPECIAL, .converts_fp64 = true}},
    {"LDCU R2UR S2UR UBMSK UBREV UCLEA UF2FP UFLO UIADD3 UIMAD UISETP ULDC ULEA ULOP ULOP3 ULOP32I "
     "UMOV UP2UR UPLOP3 UPOPC UPRMT UPSETP UR2UP USEL USGXT USHF USHL USHR VOTEU CREDUX CS2UR "
     "UF2F UF2I UF2IP UFADD UFFMA UFHADD UFHFMA UFMNMX UFMUL UFRND UFSEL UFSET UFSETP UI2F UI2FP "
     "UI2I UI2IP UIABS UIMNMX ULEPC UVIADD UVIMNMX UVIRTCOUNT UCGABAR_GET UCGABAR_SET",
     {.op_class = OP_UNIFORM}},
    {"BPT BREAK BSSY BSYNC ERRBAR CGAERRBAR EXIT KILL NOP PBK ACQBULK ACQSHMINIT PREEXIT RTT "
     "PCNT PEXIT PMTRIG PRET SSY WARPSYNC YIELD ENDCOLLECTIVE SETCTAID SETLMEMBASE "
     "USETSHMSZ UCGABAR_ARV FENCE.VIEW.ASYNC.T",
     {.op_class = OP_CONTROL}},
    {"CCTL CCTLL CCTLT UCCTL UBLKL2CCTL UTMAL2CCTL NANOSLEEP",
     {.op_class = OP_CONTROL, .fidelity = REPLAY_NO_EFFECT}},
    {"CCTL.E.PF1", {.op_class = OP_LOAD}},
    {"CCTL.E.PF2", {.op_class = OP_LOAD, .hint = HINT_BYPASS_L1}},
    {"BRA BRK BRX BRXU CAL CALL CONT JCAL JMP JMX JMXU RET SYNC", {.op_class = OP_BRANCH}},
    {"REPLAY_START REPLAY_END", {.op_class = OP_CONTROL, .is_marker = true}},
    {"SYNCS.CCTL", {.op_class = OP_CONTROL}},
    {"BAR", {.op_class = OP_BARRIER}},
    {"BAR.ARV", {.op_class = OP_ARRIVE}},
    {"UCGABAR_WAIT", {.op_class = OP_BARRIER, .fidelity = REPLAY_CLUSTER_BARRIER}},
    {"MEMBAR FENCE.VIEW.ASYNC.G", {.op_class = OP_FENCE, .fence = FENCE_DEVICE}},
    {"FENCE", {.op_class = OP_FENCE, .fence = FENCE_SHARED}},
    {"SHFL MATCH", {.op_class = OP_SHUFFLE, .result_is_listed_as_source = true}},
    {"MOVM REDUX", {.op_class = OP_SHUFFLE}},
    {"LDG", {.op_class = OP_LOAD}},
    {"LDGMC", {.op_class = OP_LOAD, .hint = HINT_BYPASS_L1}},
    {"STG USTGR", {.op_class = OP_STORE}},
    {"LD", {.op_class = OP_LOAD, .is_generic = true}},
    {"ST", {.op_class = OP_STORE, .is_generic = true}},
    {"LDL", {.op_class = OP_LOAD, .space = SPACE_LOCAL}},
    {"STL", {.op_class = OP_STORE, .space = SPACE_LOCAL}},
    {"LDS LDSLK", {.op_class = OP_LOAD, .space = SPACE_SHARED}},
    {"STS STAS STSCUL", {.op_class = OP_STORE, .space = SPACE_SHARED}},
    {"LDSM", {.op_class = OP_LOAD, .space = SPACE_SHARED, .bytes = 16}},
    {"STSM", {.op_class = OP_STORE, .space = SPACE_SHARED, .bytes = 16}},
    {"LDC", {.op_class = OP_LOAD, .space = SPACE_CONSTANT}},
    {"ATOMS REDS REDAS", {.op_class = OP_ATOMIC, .space = SPACE_SHARED}},
    {"ATOMG", {.op_class = OP_ATOMIC, .result_is_listed_as_source = true}},
    {"ATOM", {.op_class = OP_ATOMIC, .is_generic = true, .result_is_listed_as_source = true}},
    {"RED", {.op_class = OP_ATOMIC, .is_generic = true}},
    {"REDG UREDGR", {.op_class = OP_ATOMIC}},
    {"HMMA", {PRODUCT(FP16, WARP)}},
    {"IMMA", {PRODUCT(INT8, WARP)}},
    {"DMMA", {PRODUCT(FP64, WARP)}},
    {"QMMA MXQMMA", {PRODUCT(FP8, WARP)}},
    {"OMMA", {PRODUCT(MXFP4, WARP)}},
    {"BMMA", {PRODUCT(INT8, WARP), .fidelity = REPLAY_BINARY}},
    {"HGMMA", {PRODUCT(FP16, GROUP)}},
    {"IGMMA", {PRODUCT(INT8, GROUP)}},
    {"QGMMA", {PRODUCT(FP8, GROUP)}},
    {"BGMMA", {PRODUCT(INT8, GROUP), .fidelity = REPLAY_BINARY}},
    {"UTCHMMA UTCIMMA UTCOMMA UTCQMMA UTCMXQMMA",
     {.op_class = OP_CONTROL, .fidelity = REPLAY_NO_SHAPE}},
    {"WARPGROUP", {.op_class = OP_CONTROL}},
    {"WARPGROUP.DEPBAR",
     {.op_class = OP_ASYNC, .async = ASYNC_WAIT_GROUPS, .queue = QUEUE_PRODUCTS}},
    {"LDGSTS", {.op_class = OP_LOAD, .async = ASYNC_COPY}},
    {"LDGDEPBAR", {.op_class = OP_ASYNC, .async = ASYNC_COMMIT, .queue = QUEUE_COPIES}},
    {"UTMACMDFLUSH", {.op_class = OP_ASYNC, .async = ASYNC_COMMIT, .queue = QUEUE_BULK}},
    {"DEPBAR", {.op_class = OP_ASYNC, .async = ASYNC_WAIT_GROUPS, .queue = QUEUE_COPIES}},
    {"UTMALDG UBLKCP.S.G",
     {.op_class = OP_ASYNC, .async = ASYNC_BULK_LOAD, .fidelity = REPLAY_UNAWAITED}},
    {"UTMASTG UTMAREDG UBLKCP.G.S UBLKRED.G.S", {.op_class = OP_ASYNC, .async = ASYNC_BULK_STORE}},
    {"ARRIVES SYNCS SYNCSU USYNCS WARPGROUPSET USETMAXREG UTMACCTL UTMAPF UGETNEXTWORKID UMEMSETS "
     "LDT STT UTCLDSWS UTCSTSWS "
     "UBLKCP UBLKPF UBLKRED LDTM STTM UTCATOMSWS UTCBAR UTCCP UTCSHIFT",
     {.op_class = OP_CONTROL, .fidelity = REPLAY_ASYNC}},
    {"SUATOM SULD SULDGA SUQUERY SURED SUST SUSTGA TEX TEXS TLD TLD4 TLD4S TLDS TMML TXD TXQ",
     {.op_class = OP_LOAD, .space = SPACE_CONSTANT, .fidelity = REPLAY_TEXTURE}}};

static OpcodeTraits family_of(const char *opcode) {
    g_autofree char *name = g_strdup(opcode);
    g_autofree char *stem = g_strndup(opcode, strcspn(opcode, "."));
    size_t candidates[G_N_ELEMENTS(FAMILIES)], count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(FAMILIES); i++)
        if (strstr(FAMILIES[i].mnemonics, stem))
            candidates[count++] = i;
    for (char *end = name + strlen(name); end; end = strrchr(name, '.')) {
        *end = '\0';
        for (size_t i = 0; i < count; i++)
            if (lists_word(FAMILIES[candidates[i]].mnemonics, name))
                return FAMILIES[candidates[i]].traits;
    }
    return (OpcodeTraits){.op_class = OP_INTEGER, .fidelity = REPLAY_UNKNOWN};
}

OpcodeTraits opcode_traits(const char *opcode) {
    g_auto(GStrv) parts = g_strsplit(opcode, ".", -1);
    OpcodeTraits traits = family_of(opcode);
    traits.result_width = MAX(traits.result_width, 1);
    traits.source_width = MAX(traits.source_width, 1);
    apply_modifiers(&traits, (const char *const *)parts + 1);
    return traits;
}

const char *fidelity_remark(Fidelity fidelity) {
    static const char *const REMARKS[] = {
        [REPLAY_UNKNOWN] = "is an unknown opcode, run as an integer instruction or, where it has "
                           "addresses, as a load or store",
        [REPLAY_NEW_MODIFIER] = "has an unknown modifier, and was run as its plain form",
        [REPLAY_NO_SHAPE] = "is a matrix instruction whose shape the trace does not record, so it "
                            "only took an issue slot",
        [REPLAY_BINARY] = "multiplies single bits, and was run as INT8 with eight to a value",
        [REPLAY_UNAWAITED] =
            "ran without its mbarrier, so waits are missing: the trace lacks register values, or "
            "not all that reports to its mbarriers can be replayed",
        [REPLAY_ASYNC] =
            "is asynchronous, and the trace lacks its operands, so it only took an issue slot",
        [REPLAY_TEXTURE] = "has no recorded addresses, and was mapped to a constant-cache hit",
        [REPLAY_GUESSED_BARRIER] = "has a barrier's id or thread count that the trace lacks, so it "
                                   "may have waited for other warps; "
                                   "record register values with Accel-Sim 2.0",
        [REPLAY_CLUSTER_BARRIER] = "waited for its own block, and not for the rest of the cluster",
        [REPLAY_NO_EFFECT] = "only took an issue slot, without its effect on caches or its sleep"};
    return REMARKS[fidelity];
}
