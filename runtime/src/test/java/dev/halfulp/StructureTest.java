package dev.halfulp;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

/** Dependencies point one way. The public exceptions are the one thing that every layer may use. */
class StructureTest {
    private static final JavaClasses RUNTIME = new ClassFileImporter()
            .importUrl(Device.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void onlyTheBridgeKnowsThePublicApi() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.halfulp", "..bridge")
                .should()
                .dependOnClassesThat(resideInAPackage("dev.halfulp").and(not(assignableTo(DeviceException.class))))
                .check(RUNTIME);
    }

    @Test
    void theEngineAndTheBackEndsMeetOnlyInTheSpi() {
        String[] backEnds = {"..cpu..", "..gpu..", "..reference.."};
        noClasses()
                .that()
                .resideInAPackage("..tensor..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(backEnds)
                .check(RUNTIME);
        noClasses()
                .that()
                .resideInAnyPackage(backEnds)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..tensor..")
                .check(RUNTIME);
    }
}
