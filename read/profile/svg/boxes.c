/* flamegraph.pl and inferno draw each frame as a group of a <title> and a <rect>, in any order and
 * with no nesting. Counts come from the titles, and the tree from which box stands on which. */
#include "read/profile/svg/svg.h"

#include "base/sort.h"
#include "read/profile/outline.h"
#include "read/profile/tables/local_number.h"

#include <math.h>

/* Coordinates have at most four decimals; this absorbs the error of adding two. */
#define EDGE_TOLERANCE 1e-6

fsvg_status fsvg_svg_add_metric(fsvg_profile *profile, fsvg_str unit, uint32_t *metric)
{
    static const char *const spellings[][3] = {
        {"ns", FSVG_UNIT_NANOSECONDS, "time"},        {"us", FSVG_UNIT_MICROSECONDS, "time"},
        {"ms", FSVG_UNIT_MILLISECONDS, "time"},       {"s", FSVG_UNIT_SECONDS, "time"},
        {"", FSVG_UNIT_SAMPLES, FSVG_METRIC_SAMPLES},
    };
    for (size_t i = 0; i < FSVG_COUNT(spellings); i++) {
        if (fsvg_str_is(unit, spellings[i][0]) || fsvg_str_is(unit, spellings[i][1]))
            return fsvg_profile_metric(profile, fsvg_str_of(spellings[i][2]),
                                       fsvg_str_of(spellings[i][1]), metric);
    }
    return fsvg_profile_metric(profile, unit, unit, metric);
}

static bool get_length(const fsvg_element *rect, const char *attribute, double *length)
{
    fsvg_str text = fsvg_element_get(rect, attribute);
    fsvg_str_drop_suffix(&text, "%");
    return fsvg_parse_double(text, length) && isfinite(*length);
}

/* `name (1,234 samples, 12.34%)`, or in a differential graph `name (20 samples, 5.00%; +1.25%)`.
 * The unit is free text, and may hold parentheses itself. */
static bool parse_title(fsvg_svg_boxes *boxes, fsvg_str title, fsvg_str *name, fsvg_str *unit)
{
    fsvg_svg_box *box = &boxes->next;
    if (!fsvg_str_drop_suffix(&title, "%)"))
        return false;
    size_t share_at = fsvg_str_find_last(title, ", ");
    fsvg_split shares = fsvg_str_split(fsvg_str_skip(title, share_at), ';');
    fsvg_str change = fsvg_str_trim(shares.after);
    fsvg_str_drop_prefix(&change, "+");
    box->change = 0;
    if (share_at == FSVG_NOT_FOUND || (shares.found && !fsvg_parse_double(change, &box->change)))
        return false;
    boxes->is_diff |= shares.found;
    box->is_root = fsvg_str_is(shares.before, ", 100") || fsvg_str_is(shares.before, ", 100.00");

    *name = title = fsvg_str_head(title, share_at);
    for (size_t at; (at = fsvg_str_find_last(*name, " (")) != FSVG_NOT_FOUND;) {
        name->len = at;
        /* The count ends at a space, even if the unit starts with digits. */
        fsvg_split count = fsvg_str_split(fsvg_str_skip(title, at + 2), ' ');
        *unit = count.after;
        if (fsvg_take_local_number(&count.before, FSVG_NUMBER_DECIMAL_POINT, &box->total) &&
            !count.before.len)
            return true;
    }
    return false;
}

static fsvg_status read_title(fsvg_svg_boxes *boxes, fsvg_str title)
{
    fsvg_reader *reader = boxes->reader;
    fsvg_str name, unit;
    boxes->has_title = parse_title(boxes, title, &name, &unit);
    if (!boxes->has_title)
        return FSVG_OK;
    boxes->next.is_root &=
        fsvg_str_is(name, "all") || fsvg_str_is(name, "all samples") || !name.len;
    if (!boxes->unit.len)
        FSVG_TRY(fsvg_arena_copy(&reader->scratch, unit, &boxes->unit));
    return fsvg_profile_frame(reader->profile, &(fsvg_frame_text){.name = name},
                              &boxes->next.frame);
}

static fsvg_status end_box(fsvg_svg_boxes *boxes)
{
    bool is_frame = boxes->has_rect && boxes->has_title;
    boxes->untitled += boxes->has_rect && !boxes->has_title;
    boxes->has_title = boxes->has_rect = false;
    boxes->next.own = boxes->next.total;
    return is_frame ? FSVG_PUSH(&boxes->reader->scratch, boxes->list, boxes->next) : FSVG_OK;
}

static void read_rect(fsvg_svg_boxes *boxes, const fsvg_element *rect)
{
    fsvg_svg_box *box = &boxes->next;
    double width = 0;
    bool is_exact = fsvg_element_has(rect, "fg:x"); /* inferno's positions, in samples */
    boxes->has_rect = get_length(rect, is_exact ? "fg:x" : "x", &box->left) &&
                      get_length(rect, is_exact ? "fg:w" : "width", &width) &&
                      get_length(rect, "y", &box->y);
    box->right = box->left + width;
}

fsvg_status fsvg_svg_boxes_open(fsvg_svg_boxes *boxes, const fsvg_element *element)
{
    bool is_rect = fsvg_str_is(element->name, "rect");
    if (is_rect)
        read_rect(boxes, element);
    else if (fsvg_str_is(element->name, "g"))
        boxes->has_title = boxes->has_rect = false;
    else
        return FSVG_OK;

    /* The first flame graphs had no titles, only a call that showed the tooltip. */
    fsvg_str call = fsvg_element_get(element, "onmouseover");
    if (!fsvg_str_drop_prefix(&call, "s('") || !fsvg_str_drop_suffix(&call, "')"))
        return FSVG_OK;
    FSVG_TRY(read_title(boxes, call));
    return is_rect ? end_box(boxes) : FSVG_OK;
}

fsvg_status fsvg_svg_boxes_close(fsvg_svg_boxes *boxes, fsvg_str name, fsvg_str text)
{
    if (fsvg_str_is(name, "title"))
        return read_title(boxes, text);
    return fsvg_str_is(name, "g") || fsvg_str_is(name, "a") ? end_box(boxes) : FSVG_OK;
}

/* A flame graph's root is its lowest box, and an icicle graph's its highest. */
static const fsvg_svg_box *find_root(const fsvg_svg_boxes *boxes)
{
    const fsvg_svg_box *highest = boxes->list.items, *lowest = highest;
    for (size_t i = 0; i < boxes->list.len; i++) {
        const fsvg_svg_box *box = &boxes->list.items[i];
        highest = box->y < highest->y ? box : highest;
        lowest = box->y > lowest->y ? box : lowest;
    }
    if (lowest->is_root || highest->is_root)
        return lowest->is_root ? lowest : highest;
    return NULL;
}

typedef struct box_order {
    const fsvg_svg_box *boxes;
    double root_y;
} box_order;

static int by_row_then_position(const void *context, uint32_t first, uint32_t second)
{
    const box_order *order = context;
    const fsvg_svg_box *a = &order->boxes[first], *b = &order->boxes[second];
    int rows = FSVG_COMPARE(fabs(a->y - order->root_y), fabs(b->y - order->root_y));
    if (rows)
        return rows;
    return a->left != b->left ? FSVG_COMPARE(a->left, b->left) : FSVG_COMPARE(a->right, b->right);
}

static bool is_sliver(const fsvg_svg_box *box)
{
    return box->right - box->left < EDGE_TOLERANCE;
}

static bool is_spent(const fsvg_svg_box *parent, const fsvg_svg_box *child)
{
    return fsvg_decimal_to_double(parent->own) < fsvg_decimal_to_double(child->total);
}

/* Moves `*at` along a row to the box that `child` stands on. A box that was rounded to no width can
 * lie on the edge of several; then the first with weight to spare takes it. */
static fsvg_svg_box *find_parent(fsvg_svg_box *boxes, const uint32_t *row, size_t count, size_t *at,
                                 const fsvg_svg_box *child)
{
    double middle = (child->left + child->right) / 2;
    for (; *at < count; ++*at) {
        fsvg_svg_box *parent = &boxes[row[*at]];
        if (parent->left > middle + EDGE_TOLERANCE)
            return NULL;
        if (parent->right < middle - EDGE_TOLERANCE)
            continue;
        if (!is_sliver(child) || !is_spent(parent, child))
            return parent;
        if (*at + 1 == count || boxes[row[*at + 1]].left > middle + EDGE_TOLERANCE)
            return NULL;
    }
    return NULL;
}

/* A box that stands on nothing keeps FSVG_NONE as its stack. */
static fsvg_status link_rows(fsvg_svg_boxes *boxes, const uint32_t *order)
{
    fsvg_svg_box *all = boxes->list.items;
    size_t parent_row = 0, row = 0, at = 0;
    all[order[0]].stack = FSVG_ROOT;
    for (size_t i = 1; i < boxes->list.len; i++) {
        fsvg_svg_box *box = &all[order[i]];
        if (box->y != all[order[row]].y) {
            parent_row = row;
            row = i;
            at = 0;
        }
        fsvg_svg_box *parent = find_parent(all, order + parent_row, row - parent_row, &at, box);
        box->stack = parent ? parent->stack : FSVG_NONE;
        if (!parent || box->stack == FSVG_NONE)
            continue;
        box->parent = (uint32_t)(parent - all);
        parent->claimed += fsvg_decimal_to_double(box->total);
        parent->own = fsvg_decimal_remainder(parent->own, box->total);
        FSVG_TRY(fsvg_profile_push(boxes->reader->profile, box->frame, &box->stack));
    }
    return FSVG_OK;
}

/* Tooltips round fractions, so children can claim more than their parent has. Then they share what
 * it has, in proportion, and the root's count stays the total. */
static fsvg_status fit_children(fsvg_svg_boxes *boxes, const uint32_t *order)
{
    enum {
        DECIMALS = 3
    };
    fsvg_svg_box *all = boxes->list.items;
    for (size_t i = 0; i < boxes->list.len; i++)
        all[i].own = all[i].total;
    for (size_t i = 1; i < boxes->list.len; i++) {
        fsvg_svg_box *box = &all[order[i]], *parent = &all[box->parent];
        if (box->stack == FSVG_NONE)
            continue;
        double room = fsvg_decimal_to_double(parent->own);
        double stated = fsvg_decimal_to_double(box->total);
        if (parent->claimed > room && stated > 0) {
            bool is_last = stated >= parent->claimed;
            double unit = (double)fsvg_power_of_ten(DECIMALS);
            box->own = parent->own;
            if (!is_last && !fsvg_decimal_from_double(
                                floor(room * stated / parent->claimed * unit) / unit, &box->own))
                return FSVG_ERR_OVERFLOW;
        }
        parent->claimed -= stated;
        parent->own = fsvg_decimal_remainder(parent->own, box->own);
    }
    return FSVG_OK;
}

static fsvg_status record_box(fsvg_svg_boxes *boxes, const fsvg_svg_box *box, double whole,
                              uint32_t metric)
{
    fsvg_profile *profile = boxes->reader->profile;
    fsvg_weight weight = {metric, box->own};
    if (weight.amount.digits)
        FSVG_TRY(fsvg_profile_record(profile, (fsvg_sample){.stack = box->stack}, FSVG_NO_TIME,
                                     &weight, 1));
    double before = fsvg_decimal_to_double(box->own) - round(box->change * whole / 100);
    if (!boxes->is_diff || before <= 0)
        return FSVG_OK;
    if (!fsvg_decimal_from_double(before, &weight.amount))
        return FSVG_ERR_OVERFLOW;
    return fsvg_profile_record(profile, (fsvg_sample){.stack = box->stack, .side = FSVG_BEFORE},
                               FSVG_NO_TIME, &weight, 1);
}

static fsvg_status explain_losses(fsvg_svg_boxes *boxes, size_t unread)
{
    fsvg_reader *reader = boxes->reader;
    FSVG_TRY(fsvg_profile_note(reader->profile, "Read from a picture: frames that were too narrow "
                                                "to draw count as their callers' own."));
    if (unread)
        FSVG_TRY(fsvg_reader_caveat(reader,
                                    "Left out %zu box%s with no count in the tooltip or no parent.",
                                    unread, unread == 1 ? "" : "es"));
    size_t slivers = 0;
    for (size_t i = 0; i < boxes->list.len; i++)
        slivers += is_sliver(&boxes->list.items[i]) && boxes->list.items[i].total.digits;
    if (slivers)
        FSVG_TRY(fsvg_reader_caveat(
            reader,
            "Frames that were drawn with no width may be under a neighbour of their caller."));
    if (!boxes->is_diff)
        return FSVG_OK;
    reader->profile->is_diff = true;
    return fsvg_reader_caveat(reader, "The earlier profile is estimated from the picture's rounded "
                                      "changes, and lacks the stacks that vanished.");
}

fsvg_status fsvg_svg_boxes_record(fsvg_svg_boxes *boxes)
{
    fsvg_reader *reader = boxes->reader;
    const fsvg_svg_box *root = boxes->list.len ? find_root(boxes) : NULL;
    if (!root)
        return fsvg_fail(reader->err, FSVG_ERR_FORMAT,
                         "%s: this SVG is not a flame graph from flamesvg, flamegraph.pl or "
                         "inferno: it has no frame like \"all (120 samples, 100%%)\"",
                         fsvg_input_name(reader->in));
    uint32_t *order, metric;
    FSVG_TRY(FSVG_ALLOC(&reader->scratch, order, boxes->list.len));
    for (size_t i = 0; i < boxes->list.len; i++)
        order[i] = (uint32_t)i;
    FSVG_TRY(fsvg_sort_ids(order, boxes->list.len, by_row_then_position,
                           &(box_order){boxes->list.items, root->y}));
    FSVG_TRY(link_rows(boxes, order));
    FSVG_TRY(fit_children(boxes, order));

    FSVG_TRY(fsvg_svg_add_metric(reader->profile, boxes->unit, &metric));
    size_t unread = boxes->untitled;
    for (size_t i = 0; i < boxes->list.len; i++) {
        const fsvg_svg_box *box = &boxes->list.items[order[i]];
        if (box->stack == FSVG_NONE)
            unread++;
        else
            FSVG_TRY(record_box(boxes, box, fsvg_decimal_to_double(root->total), metric));
    }
    return explain_losses(boxes, unread);
}
