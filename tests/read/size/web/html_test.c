#include "base/output.h"
#include "read/size/web/html.h"
#include "tests/support/unit.h"

static fsvg_status put_tag(void *out, const fsvg_element *tag, fsvg_str text)
{
    fsvg_put_format(out, "<%.*s", FSVG_SPREAD(tag->name));
    if (fsvg_element_has(tag, "src"))
        fsvg_put_format(out, " %.*s", FSVG_SPREAD(fsvg_element_get(tag, "src")));
    fsvg_put_format(out, ">%.*s", FSVG_SPREAD(text));
    return FSVG_OK;
}

static void html_walks_as(void **state)
{
    (void)state;
    static const struct {
        const char *name, *input, *want;
    } cases[] = {
        {"no tags", "<!doctype html><?xml ?> 1 < 2 </ <a>", ""},
        {"comments", "<!-- <a> -- > <b> --><i><!--><p><!---><q><!-- --!><s>", "<i><p><q><s>"},
        {"letter case and bare values", "<SCRIPT async SRC = /a.js></SCRIPT >", "<script /a.js>"},
        {"references", "<a src='&#x2F;&#233;?a&amp;b&c=1;&#0;'>", "<a /é?a&b&c=1;&#0;>"},
        {"a bracket in a value", "<a title=\"><b>\"src=x src=y>", "<a x>"},
        {"tags in a script", "<script>'</div></scripts>'</script><a>",
         "<script>'</div></scripts>'<a>"},
        {"a script in a script", "<script><!--<script></script>--></script><a>",
         "<script><!--<script></script>--><a>"},
        {"a comment that a script leaves open", "<script><!--</script><a>", "<script><!--<a>"},
        {"other raw text", "<textarea><a></textarea><noscript><b></noscript>",
         "<textarea><a><noscript><b>"},
        {"unclosed cells in a template", "<template><tr><td>x</template><a>", "<template><a>"},
        {"nested templates", "<template><template></template><a></template><b>", "<template><b>"},
        {"a shadow root", "<template shadowrootmode=open><a></template><b>", "<template><a><b>"},
        {"a slash closes only in SVG", "<svg><title/></svg><title/><a>", "<svg><title><title><a>"},
        {"a cut-off tag", "<a><script src='a.js", "<a>"},
    };
    for (size_t i = 0; i < FSVG_COUNT(cases); i++) {
        fsvg_arena arena = {0};
        fsvg_output out = fsvg_output_to_memory(&arena);
        fsvg_str got;
        assert_ok(fsvg_html_walk(fsvg_str_of(cases[i].input), put_tag, &out));
        assert_ok(fsvg_output_text(&out, &got));
        test_expect_text(cases[i].name, got.ptr, cases[i].want);
        fsvg_arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(html_walks_as)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
