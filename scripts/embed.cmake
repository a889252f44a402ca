# Embeds every data file under src/, and the skills, in the library. base/resource.h finds each by its path below src/.
function(quire_embed out)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/*)
  list(FILTER names INCLUDE REGEX "\\.(json|xml|rels|txt|sh|py|md|html|css|js)$")
  file(GLOB_RECURSE skills CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/skills/*.md ${PROJECT_SOURCE_DIR}/skills/*.py)
  list(APPEND names ${skills})
  set(data "")
  set(table "")
  set(files "")
  set(index 0)
  foreach(name IN LISTS names)
    set(file ${PROJECT_SOURCE_DIR}/src/${name})
    if(name IN_LIST skills)
      set(file ${PROJECT_SOURCE_DIR}/${name})
    endif()
    string(APPEND data ".Lname${index}: .asciz \"${name}\"\n.Ldata${index}: .incbin \"${file}\"\n.Lend${index}: .byte 0\n")
    string(APPEND table ".long .Lname${index} - resource_bytes, .Ldata${index} - resource_bytes, .Lend${index} - .Ldata${index}\n")
    list(APPEND files ${file})
    math(EXPR index "${index} + 1")
  endforeach()
  set(source ${PROJECT_BINARY_DIR}/resources.s)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT ".section .rodata
.globl resource_bytes, resource_table, resource_count
.hidden resource_bytes, resource_table, resource_count
resource_bytes:
${data}.balign 4
resource_count: .long ${index}
resource_table:
${table}.section .note.GNU-stack,\"\",%progbits
")
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${files}")
  set(${out} ${source} PARENT_SCOPE)
endfunction()
