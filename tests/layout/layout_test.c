/* Properties of the layouts, on seeded random trees. */
#include "tests/support/unit.h"

#include <math.h>
#include <stdio.h>

#include "base/output.h"
#include "layout/flame.h"
#include "layout/treemap.h"

enum {
    ROUNDS = 150
};

static const double SLACK = 1e-6;

typedef struct sample_tree {
    fsvg_arena arena;
    fsvg_profile profile;
    fsvg_tree tree;
} sample_tree;

static void read_tree(sample_tree *sample, const char *folded, bool in_time_order)
{
    fsvg_error err;
    sample->profile = test_profile(folded, &(fsvg_read_options){.keep_order = in_time_order});
    assert_ok(in_time_order ? fsvg_tree_in_time_order(&sample->profile, 0, &sample->arena,
                                                      &sample->tree, &err)
                            : fsvg_tree_merged(&sample->profile, 0, &sample->arena, &sample->tree));
}

static void grow_tree(sample_tree *sample, uint64_t seed, bool in_time_order)
{
    fsvg_output out = fsvg_output_to_memory(&sample->arena);
    uint64_t names = 1 + test_random(&seed, 9);
    for (uint64_t lines = 1 + test_random(&seed, 120); lines > 0; lines--) {
        for (uint64_t depth = test_random(&seed, 7); depth > 0; depth--)
            fsvg_put_format(&out, "f%d;", (int)test_random(&seed, names));
        uint64_t weight = 1 + test_random(&seed, (uint64_t)1 << test_random(&seed, 20));
        fsvg_put_format(&out, "f%d %d\n", (int)test_random(&seed, names), (int)weight);
    }
    fsvg_str text;
    assert_ok(fsvg_output_text(&out, &text));
    read_tree(sample, text.ptr, in_time_order);
}

static void release_tree(sample_tree *sample)
{
    fsvg_profile_release(&sample->profile);
    fsvg_arena_free(&sample->arena);
}

static fsvg_visible visible_part(sample_tree *sample, fsvg_visible_limits limits, fsvg_order order)
{
    fsvg_visible visible;
    assert_ok(fsvg_find_visible(&sample->tree, limits, order, &sample->arena, &visible));
    return visible;
}

static bool is_inside(fsvg_box inner, fsvg_box outer)
{
    return inner.left >= outer.left - SLACK && inner.right <= outer.right + SLACK &&
           inner.top >= outer.top - SLACK && inner.bottom <= outer.bottom + SLACK;
}

static bool overlap(fsvg_box a, fsvg_box b)
{
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

static double area_of(fsvg_box box)
{
    return fsvg_box_width(box) * fsvg_box_height(box);
}

static void nodes_are_chosen_and_ordered(void **state)
{
    (void)state;
    static const char input[] = "b;y 5\na 2\nb;x 1\nc 9\nb;y;z 2\n";
    static const struct {
        const char *name;
        fsvg_order order;
        fsvg_visible_limits limits;
        const char *want;
    } cases[] = {
        {"by name", FSVG_ORDER_NAME, {0}, "a@0 b@2 x@2 y@3 z@3 c@10 and 0 left out"},
        {"by weight", FSVG_ORDER_WEIGHT, {0}, "c@0 b@9 y@9 z@9 x@16 a@17 and 0 left out"},
        {"by time", FSVG_ORDER_TIME, {0}, "b@0 y@0 a@5 b@7 x@7 c@8 b@17 y@17 z@17 and 0 left out"},
        {"a least weight", FSVG_ORDER_NAME, {.min_weight = 7}, "b@0 y@0 c@8 and 3 left out"},
        {"equals go together", FSVG_ORDER_NAME, {.max_nodes = 5}, "b@0 y@0 c@8 and 3 left out"},
        {"only the root", FSVG_ORDER_NAME, {.max_nodes = 1}, "and 6 left out"},
        {"a greatest depth", FSVG_ORDER_NAME, {.max_depth = 1}, "a@0 b@2 c@10 and 3 left out"},
    };
    for (size_t i = 0; i < FSVG_COUNT(cases); i++) {
        sample_tree sample = {0};
        read_tree(&sample, input, cases[i].order == FSVG_ORDER_TIME);
        fsvg_visible visible = visible_part(&sample, cases[i].limits, cases[i].order);
        int64_t *starts;
        assert_ok(fsvg_layout_flame(&sample.tree, &visible, &sample.arena, &starts));
        fsvg_output out = fsvg_output_to_memory(&sample.arena);
        for (size_t at = 1; at < visible.len; at++) {
            uint32_t frame = sample.tree.frame[visible.items[at].node];
            fsvg_put_format(&out, "%s@%d ", fsvg_frame_name(sample.tree.frames, frame).ptr,
                            (int)starts[at]);
        }
        fsvg_put_format(&out, "and %zu left out", visible.left_out);
        fsvg_str got;
        assert_ok(fsvg_output_text(&out, &got));
        test_expect_text(cases[i].name, got.ptr, cases[i].want);
        release_tree(&sample);
    }
}

static void a_budget_keeps_exactly_the_heaviest_nodes(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= ROUNDS; seed++) {
        sample_tree sample = {0};
        grow_tree(&sample, seed, false);
        size_t budget = 1 + seed % 40;
        fsvg_visible visible =
            visible_part(&sample, (fsvg_visible_limits){.max_nodes = budget}, FSVG_ORDER_NAME);
        size_t heavy = 1;
        size_t next_heaviest = 0;
        for (size_t node = 1; node < sample.tree.count; node++) {
            heavy += sample.tree.total[node] >= visible.min_weight;
            next_heaviest += sample.tree.total[node] == visible.min_weight - 1;
        }
        assert_int_equal(visible.len, heavy);
        assert_true(visible.len <= budget);
        assert_true(visible.left_out == 0 || visible.len + next_heaviest > budget);
        release_tree(&sample);
    }
}

static void check_flame(const fsvg_visible *visible, const int64_t *starts,
                        const fsvg_flame_shape *shape)
{
    fsvg_box all = {0, 0, shape->width, (shape->depth + 1) * shape->row_height};
    for (size_t i = 1; i < visible->len; i++) {
        const fsvg_visible_node *node = &visible->items[i];
        fsvg_box box = fsvg_flame_box(shape, node, starts[i]);
        fsvg_box parent =
            fsvg_flame_box(shape, &visible->items[node->parent], starts[node->parent]);
        assert_true(is_inside(box, all));
        assert_true(box.left >= parent.left && box.right <= parent.right);
        assert_true(shape->is_icicle ? box.top == parent.bottom : box.bottom == parent.top);
        double share = (double)node->weight / (double)shape->whole;
        assert_true(fabs(fsvg_box_width(box) - share * shape->width) < SLACK);
        for (size_t other = 0; other < i; other++)
            assert_false(
                overlap(box, fsvg_flame_box(shape, &visible->items[other], starts[other])));
    }
}

static void frames_nest_without_overlap_and_in_proportion(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= ROUNDS; seed++) {
        sample_tree sample = {0};
        fsvg_order order = (fsvg_order)(seed % 3);
        grow_tree(&sample, seed, order == FSVG_ORDER_TIME);
        fsvg_visible_limits limits = {.min_weight = seed % 5 ? 0 : 500};
        fsvg_visible visible = visible_part(&sample, limits, order);
        int64_t *starts;
        assert_ok(fsvg_layout_flame(&sample.tree, &visible, &sample.arena, &starts));
        check_flame(&visible, starts,
                    &(fsvg_flame_shape){1180, 16, sample.tree.total[0], visible.depth, seed % 2});
        release_tree(&sample);
    }
}

/* Checks the cells that share a parent, and so must tile `room`. */
static void check_siblings(const fsvg_cells *cells, uint32_t parent, fsvg_box room, int64_t weight)
{
    int64_t sum = 0;
    for (size_t i = 0; i < cells->len; i++) {
        const fsvg_cell *cell = &cells->items[i];
        if (cell->parent != parent)
            continue;
        sum += cell->weight;
        assert_true(is_inside(cell->box, room));
        double share = (double)cell->weight / (double)weight;
        assert_true(fabs(area_of(cell->box) - share * area_of(room)) < 1e-3);
        for (size_t other = 0; other < i; other++)
            assert_false(cells->items[other].parent == parent &&
                         overlap(cell->box, cells->items[other].box));
    }
    assert_int_equal(sum, weight);
}

static void cells_tile_their_parent_in_proportion(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= ROUNDS; seed++) {
        sample_tree sample = {0};
        grow_tree(&sample, seed, false);
        fsvg_visible visible = visible_part(&sample, (fsvg_visible_limits){0}, FSVG_ORDER_WEIGHT);
        fsvg_treemap_shape shape = {.box = {10, 20, 1190, 640},
                                    .header = (double)(seed % 2) * 18,
                                    .padding = (double)(seed % 2) * 3,
                                    .min_area = (double)(seed % 3) * 100,
                                    .max_cells = seed % 4 ? 0 : 3 + seed};
        fsvg_cells cells = {0};
        assert_ok(fsvg_layout_treemap(&sample.tree, &visible, 0, &shape, &sample.arena, &cells));
        assert_true(shape.max_cells == 0 || cells.len <= shape.max_cells);
        check_siblings(&cells, FSVG_NONE, shape.box, sample.tree.total[0]);
        for (uint32_t i = 0; i < cells.len; i++) {
            fsvg_box box = cells.items[i].box;
            fsvg_box room = {box.left + shape.padding, box.top + shape.header,
                             box.right - shape.padding, box.bottom - shape.padding};
            if (cells.items[i].is_open)
                check_siblings(&cells, i, room, visible.items[cells.items[i].last].weight);
        }
        release_tree(&sample);
    }
}

static void equal_cells_are_nearly_square(void **state)
{
    (void)state;
    char input[1024] = "";
    for (int i = 0; i < 60; i++)
        snprintf(input + strlen(input), sizeof input - strlen(input), "f%d 1\n", i);
    sample_tree sample = {0};
    read_tree(&sample, input, false);
    fsvg_visible visible = visible_part(&sample, (fsvg_visible_limits){0}, FSVG_ORDER_WEIGHT);
    fsvg_cells cells = {0};
    assert_ok(fsvg_layout_treemap(&sample.tree, &visible, 0,
                                  &(fsvg_treemap_shape){.box = {0, 0, 1200, 600}}, &sample.arena,
                                  &cells));
    assert_int_equal(cells.len, 60);
    for (size_t i = 0; i < cells.len; i++) {
        double ratio = fsvg_box_width(cells.items[i].box) / fsvg_box_height(cells.items[i].box);
        assert_true(ratio > 0.6 && ratio < 3.5);
    }
    release_tree(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_are_chosen_and_ordered),
        cmocka_unit_test(a_budget_keeps_exactly_the_heaviest_nodes),
        cmocka_unit_test(frames_nest_without_overlap_and_in_proportion),
        cmocka_unit_test(cells_tile_their_parent_in_proportion),
        cmocka_unit_test(equal_cells_are_nearly_square),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
