/* The bytes of a piece, all varints: profiles, duration, truncated samples; a count of notes and
 * each one, sized; a count of samples and the gap before each id; then for each metric a factor, a
 * model, and unless either stands for them, the weights divided by the factor. A factor of 0 means
 * no weights. A model above 0 means the same quotients as that metric, counted from 1: CPU time is
 * nearly always a count of samples times their period. Last, if any metric's period is known, come
 * the bits of each one's, a double. */
#include "history/piece.h"

#include "base/varint.h"
#include "model/meaning.h"

#include <math.h>

static int64_t saturated_sum(int64_t a, int64_t b)
{
    return a > INT64_MAX - b ? INT64_MAX : a + b;
}

fsvg_status fsvg_piece_facts_add(fsvg_piece_facts *facts, const fsvg_piece_facts *more,
                                 fsvg_arena *arena)
{
    facts->profiles = saturated_sum(facts->profiles, more->profiles);
    facts->duration = saturated_sum(facts->duration, more->duration);
    facts->truncated_samples = saturated_sum(facts->truncated_samples, more->truncated_samples);
    for (size_t i = 0; i < more->note_count && facts->note_count < FSVG_MAX_PIECE_NOTES; i++) {
        bool is_new = true;
        for (size_t known = 0; known < facts->note_count; known++)
            is_new &= !fsvg_str_equal(facts->notes[known], more->notes[i]);
        if (is_new)
            FSVG_TRY(fsvg_arena_copy(arena, more->notes[i], &facts->notes[facts->note_count++]));
    }
    return FSVG_OK;
}

static int64_t *weight_at(const fsvg_piece *piece, size_t index, size_t metric)
{
    return &piece->weights.items[index * piece->metric_count + metric];
}

static int64_t common_factor(const fsvg_piece *piece, size_t metric)
{
    int64_t factor = 0;
    for (size_t i = 0; i < piece->samples.len && factor != 1; i++) {
        for (int64_t other = *weight_at(piece, i, metric); other != 0;) {
            int64_t remainder = factor % other;
            factor = other;
            other = remainder;
        }
    }
    return factor;
}

static size_t find_model(const fsvg_piece *piece, size_t metric, int64_t factor)
{
    for (size_t model = 0; model < metric; model++) {
        int64_t model_factor = common_factor(piece, model);
        bool is_alike = model_factor != 0;
        for (size_t i = 0; is_alike && i < piece->samples.len; i++)
            is_alike =
                *weight_at(piece, i, model) / model_factor == *weight_at(piece, i, metric) / factor;
        if (is_alike)
            return model + 1;
    }
    return 0;
}

void fsvg_piece_encode(const fsvg_piece *piece, fsvg_output *out)
{
    fsvg_put_varint(out, (uint64_t)piece->facts.profiles);
    fsvg_put_varint(out, (uint64_t)piece->facts.duration);
    fsvg_put_varint(out, (uint64_t)piece->facts.truncated_samples);
    fsvg_put_varint(out, piece->facts.note_count);
    for (size_t i = 0; i < piece->facts.note_count; i++)
        fsvg_put_sized(out, piece->facts.notes[i]);

    const uint32_t *ids = piece->samples.items;
    fsvg_put_varint(out, piece->samples.len);
    for (size_t i = 0; i < piece->samples.len; i++)
        fsvg_put_varint(out, i == 0 ? ids[0] : ids[i] - ids[i - 1] - 1);

    for (size_t metric = 0; metric < piece->metric_count; metric++) {
        int64_t factor = common_factor(piece, metric);
        size_t model = factor ? find_model(piece, metric, factor) : 0;
        fsvg_put_varint(out, (uint64_t)factor);
        fsvg_put_varint(out, model);
        for (size_t i = 0; factor && !model && i < piece->samples.len; i++)
            fsvg_put_varint(out, (uint64_t)(*weight_at(piece, i, metric) / factor));
    }
    for (size_t metric = 0; metric < piece->periods.len; metric++) {
        uint64_t bits;
        memcpy(&bits, &piece->periods.items[metric], sizeof bits);
        fsvg_put_varint(out, bits);
    }
}

static fsvg_status take_periods(fsvg_unpacker *in, fsvg_arena *arena, fsvg_piece *piece)
{
    piece->periods.len = 0;
    if (in->rest.len == 0)
        return FSVG_OK;
    FSVG_TRY(FSVG_EXTEND(arena, piece->periods, piece->metric_count));
    for (double *period = piece->periods.items; period < piece->periods.items + piece->periods.len;
         period++) {
        uint64_t bits = fsvg_unpack(in, UINT64_MAX);
        memcpy(period, &bits, sizeof bits);
        in->broken |= !isfinite(*period) || *period < 0;
    }
    return FSVG_OK;
}

static void take_weights(fsvg_unpacker *in, fsvg_piece *piece, size_t metric)
{
    int64_t factor = (int64_t)fsvg_unpack(in, INT64_MAX);
    size_t model = (size_t)fsvg_unpack(in, metric);
    int64_t model_factor = model ? common_factor(piece, model - 1) : 0;
    int64_t room = factor ? INT64_MAX / factor : 0; /* so that the total fits too */
    for (size_t i = 0; i < piece->samples.len; i++) {
        int64_t quotient = 0;
        if (model_factor > 1)
            quotient = *weight_at(piece, i, model - 1) / model_factor;
        else if (model)
            quotient = *weight_at(piece, i, model - 1);
        else if (factor)
            quotient = (int64_t)fsvg_unpack(in, INT64_MAX);
        if (quotient > room) {
            in->broken = true;
            return;
        }
        room -= quotient;
        *weight_at(piece, i, metric) = quotient * factor;
    }
}

fsvg_status fsvg_piece_decode(fsvg_str bytes, size_t sample_count, fsvg_arena *arena,
                              fsvg_piece *piece)
{
    fsvg_unpacker in = {.rest = bytes};
    piece->facts.profiles = (int64_t)fsvg_unpack(&in, INT64_MAX);
    piece->facts.duration = (int64_t)fsvg_unpack(&in, INT64_MAX);
    piece->facts.truncated_samples = (int64_t)fsvg_unpack(&in, INT64_MAX);
    piece->facts.note_count = (size_t)fsvg_unpack(&in, FSVG_MAX_PIECE_NOTES);
    for (size_t i = 0; i < piece->facts.note_count; i++)
        piece->facts.notes[i] = fsvg_unpack_sized(&in);

    size_t count = fsvg_unpack_count(&in);
    FSVG_TRY(FSVG_RESERVE(arena, piece->samples, count));
    FSVG_TRY(FSVG_RESERVE(arena, piece->weights, count * piece->metric_count));
    piece->samples.len = count;
    piece->weights.len = count * piece->metric_count;
    for (size_t i = 0, next = 0; i < count && !in.broken; i++) {
        next += fsvg_unpack_id(&in, sample_count - next);
        piece->samples.items[i] = (uint32_t)next++;
    }
    for (size_t metric = 0; metric < piece->metric_count && !in.broken; metric++)
        take_weights(&in, piece, metric);
    FSVG_TRY(take_periods(&in, arena, piece));
    return in.broken || in.rest.len > 0 || piece->facts.profiles == 0 ? FSVG_ERR_SYNTAX : FSVG_OK;
}

fsvg_status fsvg_sum_start(fsvg_sum *sum, size_t sample_count, size_t metric_count)
{
    sum->result.facts = (fsvg_piece_facts){0};
    sum->result.metric_count = metric_count;
    sum->result.samples.len = sum->result.weights.len = sum->result.periods.len = 0;
    sum->totals.len = 0;
    FSVG_TRY(FSVG_EXTEND(&sum->arena, sum->totals, metric_count));
    FSVG_TRY(FSVG_EXTEND(&sum->arena, sum->result.periods, metric_count));
    if (sample_count > sum->sample_room) {
        FSVG_TRY(FSVG_ALLOC(&sum->arena, sum->seen, sample_count / 64 + 1));
        sum->sample_room = sample_count;
    }
    if (sample_count * metric_count > sum->weight_room) {
        FSVG_TRY(FSVG_ALLOC(&sum->arena, sum->weights, sample_count * metric_count));
        sum->weight_room = sample_count * metric_count;
    }
    return FSVG_OK;
}

int64_t fsvg_piece_total(const fsvg_piece *piece, size_t metric)
{
    int64_t total = 0;
    for (size_t i = 0; i < piece->samples.len; i++)
        total += *weight_at(piece, i, metric);
    return total;
}

fsvg_status fsvg_sum_add(fsvg_sum *sum, const fsvg_piece *piece)
{
    size_t width = piece->metric_count;
    for (size_t metric = 0; metric < width; metric++) {
        if (fsvg_piece_total(piece, metric) > INT64_MAX - sum->totals.items[metric])
            return FSVG_ERR_OVERFLOW;
    }
    for (size_t metric = 0; metric < width; metric++) {
        double *period = &sum->result.periods.items[metric];
        *period = fsvg_period_of_sum(*period, (double)sum->totals.items[metric],
                                     fsvg_piece_period(piece, metric),
                                     (double)fsvg_piece_total(piece, metric));
    }
    for (size_t i = 0; i < piece->samples.len; i++) {
        uint32_t sample = piece->samples.items[i];
        sum->seen[sample / 64] |= UINT64_C(1) << sample % 64;
        for (size_t metric = 0; metric < width; metric++) {
            int64_t weight = piece->weights.items[i * width + metric];
            sum->weights[sample * width + metric] += weight;
            sum->totals.items[metric] += weight;
        }
    }
    return fsvg_piece_facts_add(&sum->result.facts, &piece->facts, &sum->arena);
}

fsvg_status fsvg_sum_finish(fsvg_sum *sum)
{
    fsvg_piece *result = &sum->result;
    for (size_t word = 0; word * 64 < sum->sample_room; word++) {
        for (uint64_t *bits = &sum->seen[word]; *bits; *bits &= *bits - 1) {
            size_t sample = word * 64 + (size_t)__builtin_ctzll(*bits);
            FSVG_TRY(FSVG_PUSH(&sum->arena, result->samples, (uint32_t)sample));
            int64_t *weights = sum->weights + sample * result->metric_count;
            for (size_t metric = 0; metric < result->metric_count; metric++) {
                FSVG_TRY(FSVG_PUSH(&sum->arena, result->weights, weights[metric]));
                weights[metric] = 0;
            }
        }
    }
    return FSVG_OK;
}
