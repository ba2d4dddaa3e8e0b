#include "render/history/changes.h"

#include "model/quantity.h"
#include "render/answer/verdict.h"

enum {
    USUAL_COMMITS = 20,
    CAUSES_PER_COMMIT = 3,
};

static fsvg_verdict_view view_of(fsvg_changes_view view, const fsvg_commit_change *change)
{
    return (fsvg_verdict_view){&change->verdict,
                               {view.count_name ? view.count_name : change->unit, 0, view.factor}};
}

static void put_item(fsvg_changes_view view, const fsvg_commit_change *change,
                     const fsvg_cause *cause, fsvg_document *document)
{
    const fsvg_commits *commits = view.changes->commits;
    fsvg_document_print(document, FSVG_BLOCK_ITEM, "At %s ", commits->key.ptr);
    fsvg_document_phrase(document,
                         (fsvg_phrase){commits->items[change->commit].name, .is_code = true});
    fsvg_document_append(document, ": ");
    fsvg_put_cause(view_of(view, change), cause, document);
}

static void put_items(fsvg_changes_view view, const fsvg_commit_change *change,
                      const fsvg_causes *causes, fsvg_document *document)
{
    for (size_t i = 0; i < FSVG_MIN(causes->len, CAUSES_PER_COMMIT); i++)
        if (causes->items[i].is_past_limit)
            put_item(view, change, &causes->items[i], document);
}

void fsvg_compose_commit_changes(fsvg_changes_view view, size_t top, fsvg_document *document)
{
    const fsvg_commit_changes *changes = view.changes;
    const char *key = changes->commits->key.ptr;
    size_t count = FSVG_MIN(changes->list.len, FSVG_MAX(top, USUAL_COMMITS));
    fsvg_document_print(document, FSVG_BLOCK_SECTION, "Changes by %s", key);
    for (size_t i = 0; i < count; i++) {
        const fsvg_commit_change *change = &changes->list.items[i];
        put_items(view, change, &change->verdict.causes, document);
        put_items(view, change, &change->verdict.savings, document);
        if (change->verdict.total.is_past_limit)
            put_item(view, change, &change->verdict.total, document);
    }
    if (count == 0)
        fsvg_document_print(document, FSVG_BLOCK_PARAGRAPH,
                            "Over %s, neither the total nor a function changed beyond noise.",
                            fsvg_count_text(changes->commits->len, key).text);
    else
        fsvg_document_print(document, FSVG_BLOCK_CAPTION,
                            "Newest first. Weights are means per profile, over the %ss to either "
                            "side.",
                            key);
    if (count < changes->list.len)
        fsvg_document_append(document, " --top %zu lists them all.", changes->list.len);
    if (changes->has_more)
        fsvg_document_append(document, " There may be smaller changes too; narrow the query.");
    if (changes->slow_commits > 0)
        fsvg_document_append(document,
                             " For %s all functions moved alike and then came back, which is put "
                             "down to the machine.",
                             fsvg_count_text(changes->slow_commits, key).text);
    fsvg_document_end(document);
}

fsvg_status fsvg_emit_commit_changes(fsvg_changes_view view, fsvg_arena *arena,
                                     fsvg_json_writer *json)
{
    const fsvg_commit_changes *changes = view.changes;
    double factor = view.factor > 0 ? view.factor : 1;
    fsvg_emit_array(json, "changes");
    for (size_t i = 0; i < changes->list.len; i++) {
        const fsvg_commit_change *change = &changes->list.items[i];
        fsvg_emit_object(json, NULL);
        fsvg_emit_string(json, "commit", changes->commits->items[change->commit].name);
        fsvg_emit_number(json, "before", factor * change->verdict.total.before, 6);
        fsvg_emit_number(json, "after", factor * change->verdict.total.after, 6);
        FSVG_TRY(fsvg_emit_verdict(view_of(view, change), arena, json));
        fsvg_emit_object_end(json);
    }
    fsvg_emit_array_end(json);
    return FSVG_OK;
}
