package dev.halfulp.checks;

import static javax.lang.model.element.Modifier.ABSTRACT;
import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PROTECTED;
import static javax.lang.model.element.Modifier.PUBLIC;
import static javax.lang.model.element.Modifier.SEALED;
import static javax.lang.model.element.Modifier.STATIC;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Parameterizable;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * What some source files promise to the programs that use them. A later version is compatible, in source and in binary form,
 * if it makes every promise that the earlier one made.
 *
 * <p>Only declarations are read, with nothing on the class path. That is how the TornadoVM package is checked without its SDK,
 * which a tool that compares class files could not do.
 */
final class PublicApi {
    final SortedSet<String> promises = new TreeSet<>();
    final List<String> undocumented = new ArrayList<>();

    private final Elements elements;
    private final Trees trees;

    PublicApi(List<Path> sources) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null)) {
            files.setLocation(StandardLocation.CLASS_PATH, List.of());
            var task = (JavacTask) compiler.getTask(
                    null, files, _ -> {}, List.of("-proc:none"), null, files.getJavaFileObjectsFromPaths(sources));
            elements = task.getElements();
            trees = Trees.instance(task);
            var packages = new TreeSet<String>();
            task.parse().forEach(unit -> packages.add(unit.getPackageName().toString()));
            for (String name : packages) {
                readTypesIn(elements.getPackageElement(name));
            }
        }
    }

    private void readTypesIn(Element owner) {
        ElementFilter.typesIn(owner.getEnclosedElements()).stream()
                .filter(PublicApi::isVisible)
                .forEach(this::read);
    }

    private void read(TypeElement type) {
        List<Element> members = Stream.<Element>concat(
                        ElementFilter.constructorsIn(type.getEnclosedElements()).stream(),
                        elements.getAllMembers(type).stream())
                .distinct()
                .filter(member -> isVisible(member) && !(member instanceof TypeElement))
                .toList();
        boolean open = !type.getModifiers().contains(FINAL)
                && !type.getModifiers().contains(SEALED)
                && (type.getKind().isInterface()
                        || !ElementFilter.constructorsIn(members).isEmpty());
        promiseAccess(type, type + typeParameters(type), type, "is of the kind " + type.getKind());
        supertypes(type).forEach(supertype -> promise(type, type + " is a " + supertype));
        if (open) {
            List<String> duties = members.stream()
                    .filter(member -> member.getModifiers().contains(ABSTRACT))
                    .map(Element::toString)
                    .sorted()
                    .toList();
            promise(type, type + " can be extended by implementing " + duties);
        }
        members.forEach(member -> read(type, member, open));
        Stream.concat(Stream.of(type), members.stream())
                .filter(this::lacksJavadoc)
                .forEach(each -> undocumented.add(type + ": " + each));
        readTypesIn(type);
    }

    private void read(TypeElement type, Element member, boolean open) {
        String name = type + "." + member;
        if (member instanceof ExecutableElement method) {
            promiseAccess(
                    type,
                    name + typeParameters(method),
                    member,
                    "returns " + method.getReturnType() + " and throws [" + method.getThrownTypes() + "]");
            if (method.getKind() == ElementKind.CONSTRUCTOR) {
                if (!type.getModifiers().contains(ABSTRACT)) {
                    promise(type, name + " can be instantiated");
                }
            } else if (open && !member.getModifiers().contains(FINAL)) {
                promise(type, name + " can be overridden with " + (isPublic(member) ? PUBLIC : PROTECTED) + " access");
            }
        } else if (member instanceof VariableElement field) {
            promiseAccess(
                    type, name, member, "is a " + field.asType() + " with the constant " + field.getConstantValue());
            if (!member.getModifiers().contains(FINAL)) {
                promise(type, name + " can be assigned");
            }
            if (field.getKind() == ElementKind.ENUM_CONSTANT) {
                promise(
                        type,
                        name + " has the ordinal "
                                + ElementFilter.fieldsIn(type.getEnclosedElements())
                                        .indexOf(field));
            }
        }
    }

    private void promiseAccess(TypeElement type, String name, Element element, String fact) {
        promise(type, (element.getModifiers().contains(STATIC) ? "static " : "") + name + " " + fact);
        if (isPublic(element)) {
            promise(type, name + " is public");
        }
    }

    /** The compiler gives only the simple name of a type that it cannot find, so the file's imports complete it. */
    private void promise(TypeElement type, String text) {
        CompilationUnitTree file = trees.getPath(type).getCompilationUnit();
        for (ImportTree each : file.getImports()) {
            String name = each.getQualifiedIdentifier().toString();
            if (!each.isStatic() && !name.endsWith("*")) {
                text = text.replaceAll("(?<![\\w.])" + name.substring(name.lastIndexOf('.') + 1) + "\\b", name);
            }
        }
        promises.add(text);
    }

    /** All that a user can name, however far up. */
    private static Stream<TypeMirror> supertypes(TypeElement type) {
        return Stream.concat(Stream.of(type.getSuperclass()), type.getInterfaces().stream())
                .filter(supertype -> supertype.getKind() != TypeKind.NONE)
                .flatMap(supertype -> {
                    var element = (TypeElement) ((DeclaredType) supertype).asElement();
                    return supertype.getKind() == TypeKind.ERROR
                            ? Stream.of(supertype)
                            : Stream.concat(Stream.of(supertype).filter(_ -> isVisible(element)), supertypes(element));
                });
    }

    private static String typeParameters(Parameterizable generic) {
        return generic.getTypeParameters().stream()
                .map(parameter -> "<" + parameter + " extends " + parameter.getBounds() + ">")
                .reduce("", String::concat);
    }

    /** What the compiler writes, what the JDK declares and what overrides a method need no Javadoc of their own. */
    private boolean lacksJavadoc(Element element) {
        return trees.getTree(element) != null
                && elements.getDocComment(element) == null
                && !(element.getKind() == ElementKind.CONSTRUCTOR
                        && element.getEnclosingElement().getKind() == ElementKind.RECORD)
                && !(element.getAnnotation(Override.class) != null && inheritsJavadoc(element));
    }

    private static boolean inheritsJavadoc(Element method) {
        TypeMirror superclass = ((TypeElement) method.getEnclosingElement()).getSuperclass();
        return superclass.getKind() == TypeKind.ERROR
                || Set.of("toString", "equals", "hashCode")
                        .contains(method.getSimpleName().toString());
    }

    private static boolean isPublic(Element element) {
        return element.getModifiers().contains(PUBLIC);
    }

    private static boolean isVisible(Element element) {
        return isPublic(element) || element.getModifiers().contains(PROTECTED);
    }
}
