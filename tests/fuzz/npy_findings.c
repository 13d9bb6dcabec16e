/* Headers of .npy files that were once misread. */
#include "examples/aoti/npy.h"

#include <criterion/criterion.h>
#include <string.h>

static array values;

static const char *read_header(const char *header) {
    FILE *file = tmpfile();
    fprintf(file, "\x93NUMPY%c%c%c%c%s", 1, 0, (int)strlen(header), 0, header);
    rewind(file);
    const char *problem = npy_read_header(file, &values);
    fclose(file);
    return problem ? problem : "";
}

static void assert_columns_of_floats(const char *header) {
    cr_assert_str_empty(read_header(header));
    cr_assert_str_eq(values.type->name, "float32");
    cr_assert(values.by_columns && values.rank == 2 && values.sizes[0] == 4 &&
              values.sizes[1] == 8);
}

Test(npy, spacing_quotes_and_the_order_of_keys_do_not_matter) {
    assert_columns_of_floats("{'descr': '<f4', 'fortran_order':True, 'shape': (4, 8), }");
    assert_columns_of_floats("{'descr':'<f4','fortran_order':True,'shape':(4,8)}");
    assert_columns_of_floats(
        "{\"shape\" : (4, 8,), \"fortran_order\" : True, \"descr\" : \"<f4\"}");
}

Test(npy, a_missing_order_is_not_taken_for_rows) {
    cr_assert(strstr(read_header("{'descr': '<f4', 'shape': (4, 8), }"), "its order"));
    cr_assert(
        strstr(read_header("{'descr': '<f4', 'fortran_order': 1, 'shape': ()}"), "its order"));
}

Test(npy, a_type_is_not_taken_for_its_beginning) {
    cr_assert(
        strstr(read_header("{'descr': '<f4,<i4', 'fortran_order': False, 'shape': ()}"), "type"));
}

Test(npy, a_length_that_overflows_is_refused_in_an_empty_array_too) {
    cr_assert(strstr(
        read_header("{'descr': '<f4', 'fortran_order': False, 'shape': (0, 99999999999999999999)}"),
        "its shape"));
}
