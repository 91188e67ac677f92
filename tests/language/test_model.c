/* The promises that a Model makes to the kernel, and the console. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lang/console.h"
#include "lang/translate.h"
#include "model/model.h"
#include "random/distributions.h"
#include "random/stream.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Console, console_free)

static Model *translate_with(const char *text, const char *setting) {
    g_autoptr(GPtrArray) diagnostics = diagnostics_new();
    TranslateRequest request = {.settings = &setting, .setting_count = setting != NULL};
    Model *model = translate_text("model.gps", text, &request, diagnostics);
    assert_non_null(model);
    return model;
}

static Model *translate(const char *text) { return translate_with(text, NULL); }

static void assert_constant(const Expr *expr, double number, uint32_t type) {
    assert_int_equal(expr->op, OP_CONSTANT);
    assert_true(expr->value.number == number);
    assert_int_equal(expr->value.type, type);
}

static void constants_fold_unless_they_may_fail(void **state G_GNUC_UNUSED) {
    g_autoptr(Model) model =
        translate("Size EQU 2\nGENERATE (2#3-1),(6/3),(1/0),(Size+1)\nHere SPLIT (Here+1),Here");
    const Expr *const *generate = model->blocks[1].operands, *const *split = model->blocks[2].operands;
    assert_constant(generate[A], 5, VALUE_INTEGER);
    assert_constant(generate[B], 2, VALUE_REAL);
    assert_int_equal(generate[C]->op, OP_DIVIDE);
    assert_int_equal(generate[D]->op, OP_ADD);
    assert_constant(split[A], 3, VALUE_INTEGER);
    assert_int_equal(split[A]->name, 0);
    assert_constant(split[B], 2, VALUE_INTEGER);
    assert_int_equal(split[B]->index, 2);
    assert_string_equal(model->names[split[B]->name].text, "HERE");
}

static void bindings_are_shared_by_kind_and_name(void **state G_GNUC_UNUSED) {
    g_autoptr(Model) model = translate("SEIZE Cpu\nGATE U cpu\nQUEUE Cpu\nSEIZE 3\nRELEASE (1+2)\nSEIZE P1");
    int bindings[7];
    for (int i = 1; i <= 6; i++) bindings[i] = model->blocks[i].operands[A]->binding;
    assert_int_equal(model->bindings[bindings[1]].kind, KIND_FACILITY);
    assert_int_equal(bindings[2], bindings[1]);
    assert_int_equal(model->names[model->bindings[bindings[1]].name].first_binding, bindings[3]);
    assert_int_equal(model->bindings[bindings[3]].next, bindings[1]);
    assert_true(bindings[4] && bindings[4] == bindings[5] && !bindings[6]);
}

static void aliases_are_names_with_one_value(void **state G_GNUC_UNUSED) {
    g_autoptr(Model) model =
        translate("Once EQU 1\nTwice EQU 2\nTwice EQU 3\nMoved EQU 4\nPROCEDURE Move() Moved = 5;\n"
                  "Own SEIZE Own\nSEIZE Once\nSEIZE Twice\nSEIZE Moved\nSEIZE Plain");
    assert_int_equal(model->alias_count, 2);
    assert_string_equal(model->names[model->bindings[model->aliases[0]].name].text, "OWN");
    assert_string_equal(model->names[model->bindings[model->aliases[1]].name].text, "ONCE");
}

static char *site_names(const Model *model) {
    GString *names = g_string_new(NULL);
    for (int i = SITE_COMMANDS + VARIATE_COUNT; i < model->site_count; i++) {
        assert_true(model->sites[i].key == text_digest(model->sites[i].name));
        g_string_append_printf(names, "%s ", model->sites[i].name);
    }
    return g_string_free(names, FALSE);
}

static void a_setting_renames_no_site(void **state G_GNUC_UNUSED) {
    const char *text = "Time VARIABLE RN1\nTime VARIABLE Gamma(1,0,1,2)\nGENERATE 5,1\n"
                       "Work ADVANCE (Normal(1,9,1)+RN2),RN3\nTRANSFER .5,,Work";
    g_autoptr(Model) plain = translate(text);
    g_autoptr(Model) set = translate_with(text, "Work.A");
    g_autofree char *plain_names = site_names(plain);
    g_autofree char *set_names = site_names(set);
    assert_string_equal(plain_names, "1.B#1 WORK.B#1 WORK.A#1 WORK.A#2 WORK.B#2 3.A#1 TIME.A#1 TIME.A#2 ");
    assert_string_equal(set_names, "1.B#1 WORK.B#1 WORK.B#2 3.A#1 TIME.A#1 TIME.A#2 ");
    assert_int_equal(plain->distributions, 1U << DISTRIBUTION_GAMMA | 1U << DISTRIBUTION_NORMAL);
}

static void routing(void **state G_GNUC_UNUSED) {
    static const struct {
        const char *block; /* the second of five */
        bool is_site;
        int exits[2];
        const char *successors;
    } cases[] = {
        {"TRANSFER ,4", false, {0}, "4"},         {"TRANSFER ,P1", true, {0}, ""},
        {"TRANSFER SBR,4,1", false, {0}, "4"},    {"TRANSFER .5,,5", true, {3, 5}, "35"},
        {"TRANSFER BOTH,4,4", true, {4, 4}, "4"}, {"TRANSFER SIM,4,9", true, {0}, "4"},
        {"TRANSFER PICK,3,5", true, {0}, "345"},  {"TRANSFER ALL,3,5,2", true, {0}, "35"},
        {"TEST E 1,1", false, {0}, "3"},          {"TEST E 1,1,5", true, {3, 5}, "35"},
        {"LOOP 1,1", true, {3, 1}, "31"},         {"LINK 1,FIFO,4", true, {2, 4}, "4"},
        {"UNLINK 1,4", false, {0}, "34"},         {"UNLINK 1,4,,,,5", true, {3, 5}, "345"},
        {"SPLIT 1,4", false, {0}, "34"},          {"TERMINATE", false, {0}, ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf("MARK\n%s\nMARK\nMARK\nMARK", cases[i].block);
        g_autoptr(Model) model = translate(text);
        const BlockOutline *outline = &model->outline.blocks[1];
        g_autoptr(GString) successors = g_string_new(NULL);
        for (int k = 0; k < outline->successor_count; k++)
            g_string_append_printf(successors, "%d", outline->successors[k]);
        assert_string_equal(successors->str, cases[i].successors);
        assert_int_equal(model->blocks[2].is_routing_site, cases[i].is_site);
        assert_memory_equal(model->blocks[2].exits, cases[i].exits, sizeof cases[i].exits);
    }
}

static void features(void **state G_GNUC_UNUSED) {
    static const struct {
        const char *text;
        unsigned uses;
    } cases[] = {
        {"TEST E N1,1,1", 0},
        {"GATE U 1", USES_RETRY},
        {"TEST E N1,1", USES_RETRY | USES_BLOCK_STATE},
        {"GATE M 1,1", USES_BLOCK_STATE},
        {"SELECT MIN 1,1,1,,W", USES_BLOCK_STATE},
        {"Load VARIABLE W1", USES_BLOCK_STATE},
        {"GENERATE 1,,,,2", USES_ORDER},
        {"LINK 1,LIFO", 0},
        {"LINK 1,P1", USES_ORDER},
        {"ALTER 1,ALL,PR,2", USES_GROUPS | USES_ORDER},
        {"PLUS (QueryXNExist(1))", USES_LOOKUP},
        {"Wait QTABLE 1,0,1,2", USES_QTABLES},
        {"EXPERIMENT Go() DoCommand(\"RESET\");", USES_ALL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Model) model = translate(cases[i].text);
        assert_int_equal(model->uses, cases[i].uses);
    }
}

static void random_functions_know_their_mean(void **state G_GNUC_UNUSED) {
    g_autoptr(Model) model =
        translate("Step_ FUNCTION RN1,D2\n.25,4/1,8\nRamp FUNCTION RN1,C3\n0,0/.5,4/.75,8");
    assert_true(model->commands[0].points->mean == 0.25 * 4 + 0.75 * 8);
    assert_true(model->commands[1].points->mean == 0.5 * 2 + 0.25 * 6 + 0.25 * 8);
    assert_int_equal(model->root_count, 3);
    assert_ptr_equal(model->roots[2].expr, model->commands[1].definition.expr);
}

static void the_console_extends_the_model(void **state G_GNUC_UNUSED) {
    g_autoptr(Model) model = translate("Here SEIZE Cpu");
    g_autoptr(Console) console = console_new(model);
    Typed typed =
        console_translate(console, "Fresh VARIABLE PolyCatenate(\"text\",Here,F$Cpu,Normal(1,0,1))");
    assert_int_equal(typed.count, 1);
    assert_int_equal(typed.commands->label->name, model->name_count);
    assert_string_equal(console_name(console, model->name_count), "FRESH");
    assert_int_equal(typed.commands->definition.root, 0);
    const Expr *const *arguments = typed.commands->definition.expr->arguments;
    assert_string_equal(console_string(console, arguments[0]->index), "text");
    assert_constant(arguments[1], 1, VALUE_INTEGER);
    assert_int_equal(arguments[2]->arguments[0]->name, model->blocks[1].operands[A]->name);
    assert_int_equal(arguments[2]->arguments[0]->binding, 0);
    assert_int_equal(arguments[3]->site, SITE_COMMANDS + VARIATE_NORMAL);

    assert_non_null(strstr(console_translate(console, "STRAT 1").fault, "did you mean START?"));
    assert_non_null(strstr(console_translate(console, "PROCEDURE One() RETURN;").fault, "cannot be added"));
    assert_null(console_translate(console, "START 1").fault);
    console_rewind(console);
    assert_int_equal(console_name_count(console), model->name_count);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constants_fold_unless_they_may_fail),
        cmocka_unit_test(bindings_are_shared_by_kind_and_name),
        cmocka_unit_test(aliases_are_names_with_one_value),
        cmocka_unit_test(a_setting_renames_no_site),
        cmocka_unit_test(routing),
        cmocka_unit_test(features),
        cmocka_unit_test(random_functions_know_their_mean),
        cmocka_unit_test(the_console_extends_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
