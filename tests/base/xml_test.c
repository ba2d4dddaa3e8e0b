#include "base/output.h"
#include "base/xml.h"
#include "tests/support/unit.h"

static fsvg_status put_element(void *out, const fsvg_element *element)
{
    fsvg_put_format(out, "<%.*s", FSVG_SPREAD(element->name));
    static const char *const shown[] = {"x", "fg:x"};
    for (size_t i = 0; i < FSVG_COUNT(shown); i++) {
        if (fsvg_element_has(element, shown[i]))
            fsvg_put_format(out, " %s=%.*s", shown[i],
                            FSVG_SPREAD(fsvg_element_get(element, shown[i])));
    }
    fsvg_put(out, ">");
    return FSVG_OK;
}

static fsvg_status put_end(void *out, fsvg_str name, fsvg_str text)
{
    fsvg_put_format(out, "%.*s</%.*s>", FSVG_SPREAD(text), FSVG_SPREAD(name));
    return FSVG_OK;
}

typedef struct markup_case {
    const char *name, *input, *want;
} markup_case;

static void xml_reads_as(void **state)
{
    (void)state;
    /* An error's wording is partly libxml2's, so only the start of each result is compared. */
    static const markup_case cases[] = {
        {"references", "<a x='&lt;&amp;#38;&#233;'>&gt;<![CDATA[<b>]]></a>",
         "<a x=<&#38;é>><b></a>"},
        {"an empty element closes", "\n<?xml version='1.0'?><a><b/></a>", "<a><b></b></a>"},
        {"prefixes", "<a xmlns:fg='u' fg:x='1' x='2'/>", "<a x=2 fg:x=1></a>"},
        {"an undeclared prefix", "<a fg:x='1' x='2'/>", "<a x=2 fg:x=1></a>"},
        {"the bytes are UTF-8 whatever is declared",
         "<?xml version='1.0' encoding='ISO-8859-1'?><a>é</a>", "<a>é</a>"},
        {"a DTD is not read", "<!DOCTYPE a SYSTEM 'tests/fixtures/xml/entity.dtd'><a>[&kiln;]</a>",
         "<a>[]</a>"},
        {"an entity in a file",
         "<!DOCTYPE a [<!ENTITY e SYSTEM 'tests/fixtures/xml/entity.dtd'>]><a>&e;</a>",
         "in:1: declares the XML entity \"e\""},
        {"a parameter entity",
         "<!DOCTYPE a [\n<!ENTITY % e SYSTEM 'tests/fixtures/xml/entity.dtd'>%e;]><a/>",
         "in:2: declares the XML entity \"e\""},
        {"entities within entities",
         "<!DOCTYPE a [<!ENTITY e 'x'><!ENTITY f '&e;&e;'>]><a x='&f;'>&f;</a>",
         "in:1: declares the XML entity \"e\""},
        {"a cut-off document", "<a>\n<b>\n", "<a><b>in:3: broken or cut-off XML"},
        {"not markup", "a 1\n", "in: at byte 0: expected XML"},
    };
    for (size_t i = 0; i < FSVG_COUNT(cases); i++) {
        fsvg_arena arena = {0};
        fsvg_output out = fsvg_output_to_memory(&arena);
        fsvg_input *in;
        fsvg_error err;
        fsvg_str got;
        assert_ok(fsvg_input_from_memory("in", fsvg_str_of(cases[i].input), &in, &err));
        if (fsvg_xml_read(in, &(fsvg_xml_handler){put_element, put_end}, &out, &err) != FSVG_OK)
            fsvg_put(&out, err.message);
        assert_ok(fsvg_output_text(&out, &got));
        if (!fsvg_str_starts(got, cases[i].want))
            test_expect_text(cases[i].name, got.ptr, cases[i].want);
        fsvg_input_close(in);
        fsvg_arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(xml_reads_as),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
