// Reports what it sees through Main.say. The test compares that with what it sees under java.
#include <jni.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "../tiny_numbers.h"

#define JNI(function, ...) (*env)->function(env __VA_OPT__(,) __VA_ARGS__)
#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_Main_##name(JNIEnv *env, jclass main, ##__VA_ARGS__)
#define STATIC(name, descriptor) main_class, JNI(GetStaticMethodID, main_class, name, descriptor)

static JavaVM *vm;
static jclass main_class;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *loading, void *reserved) {
    JNIEnv *env;
    vm = loading;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    main_class = JNI(NewGlobalRef, JNI(FindClass, "Main"));
    return JNI_VERSION_1_8;
}

// Prints the text, and then any pending exception, which it clears.
__attribute__((format(printf, 2, 3))) static void say(JNIEnv *env, const char *format, ...) {
    char text[512];
    va_list list;
    va_start(list, format);
    vsnprintf(text, sizeof text, format, list);
    va_end(list);
    jthrowable exception = JNI(ExceptionOccurred);
    JNI(ExceptionClear);
    JNI(CallStaticVoidMethod, STATIC("say", "(Ljava/lang/Object;)V"), JNI(NewStringUTF, text));
    if (exception) JNI(CallStaticVoidMethod, STATIC("say", "(Ljava/lang/Object;)V"), exception);
}

// Prints whether an exception of that class is pending, for those whose message is HotSpot's own affair.
static void say_if_thrown(JNIEnv *env, const char *class) {
    jthrowable exception = JNI(ExceptionOccurred);
    int is_thrown = exception && JNI(IsInstanceOf, exception, JNI(FindClass, class));
    JNI(ExceptionClear);
    say(env, "%s %d", class, is_thrown);
}

static void fail(JNIEnv *env, const char *message) {
    JNI(CallStaticVoidMethod, STATIC("fail", "(Ljava/lang/String;)V"), JNI(NewStringUTF, message));
}

#define WHILE_PENDING(call) (fail(env, "first"), say(env, "%s: %d", #call, (int)(call)))

NATIVE(void, callWhilePending) {
    jclass parent = JNI(FindClass, "Main$Parent");
    char bytes[4];
    // HotSpot's first call of this kind clears the exception.
    JNI(NewDirectByteBuffer, bytes, sizeof bytes);
    WHILE_PENDING(JNI(CallStaticIntMethod, STATIC("recover", "()I")));
    WHILE_PENDING(JNI(CallStaticIntMethod, STATIC("useNative", "()I")));
    WHILE_PENDING(JNI(CallStaticIntMethod, STATIC("collect", "()I")));
    WHILE_PENDING(JNI(FindClass, "Main$Late") != NULL);
    WHILE_PENDING(JNI(NewObject, parent, JNI(GetMethodID, parent, "<init>", "()V")) != NULL);
    WHILE_PENDING(JNI(ToReflectedField, parent, JNI(GetFieldID, parent, "own", "I"), JNI_FALSE) != NULL);
    WHILE_PENDING(JNI(GetDirectBufferCapacity, JNI(NewDirectByteBuffer, bytes, sizeof bytes)));
    WHILE_PENDING(JNI(MonitorEnter, parent) + JNI(MonitorExit, parent));
    WHILE_PENDING(JNI(ExceptionCheck));
    // A newer exception takes its place.
    WHILE_PENDING((fail(env, "second"), 0));
    WHILE_PENDING(JNI(FindClass, "no/Such") != NULL);
    WHILE_PENDING(JNI(ThrowNew, JNI(FindClass, "java/lang/Error"), "third"));
}

static jmethodID answer(JNIEnv *env, const char *class) {
    return JNI(GetMethodID, JNI(FindClass, class), "answer", "()I");
}

NATIVE(void, lookUpMembers, jobject overridden, jobject implemented, jobject secretive, jobject child) {
    jclass class = JNI(GetObjectClass, child), parent = JNI(GetSuperclass, class), hider = JNI(GetObjectClass, secretive);
    say(env, "specific %d", JNI(CallNonvirtualIntMethod, overridden, NULL, answer(env, "Main$Overridden")));
    say(env, "supplied %d", JNI(CallNonvirtualIntMethod, implemented, NULL, answer(env, "Main$Implemented")));
    say(env, "selected %d", JNI(CallIntMethod, overridden, answer(env, "Main$General")));
    say(env, "private %d", JNI(CallIntMethod, child, answer(env, "Main$Parent")));
    say(env, "private in an interface %d", JNI(CallIntMethod, secretive, answer(env, "Main$Hidden")));
    say(env, "inherited %d", answer(env, "Main$Secretive") != NULL);
    say(env, "inherited %d", JNI(GetStaticMethodID, hider, "shared", "()I") != NULL);
    JNI(CallNonvirtualIntMethod, implemented, NULL, answer(env, "Main$Abstract"));
    say_if_thrown(env, "java/lang/AbstractMethodError");
    jmethodID hash = JNI(GetMethodID, JNI(FindClass, "Main$General"), "hashCode", "()I");
    say(env, "Object's %d", JNI(CallIntMethod, overridden, hash) != 0);
    say(env, "array's %d", JNI(GetMethodID, JNI(FindClass, "[I"), "clone", "()Ljava/lang/Object;") != NULL);
    say(env, "array's %d", JNI(GetMethodID, JNI(FindClass, "[I"), "<init>", "()V") != NULL);

    jfieldID own = JNI(GetFieldID, class, "own", "I"), flag = JNI(GetFieldID, class, "flag", "Z");
    say(env, "under a static %d", JNI(GetIntField, child, own));
    say(env, "under an instance field %d", JNI(GetStaticIntField, class, JNI(GetStaticFieldID, class, "shared", "I")));
    JNI(FindClass, "Main$Hidden");
    say(env, "constant %d", JNI(GetStaticIntField, hider, JNI(GetStaticFieldID, hider, "CONSTANT", "I")));
    JNI(CallVoidMethod, child, JNI(GetMethodID, parent, "<init>", "()V"));
    say(env, "constructed again %d", JNI(GetIntField, child, own));
    JNI(SetBooleanField, child, flag, 2);
    say(env, "flag %d", JNI(GetBooleanField, child, flag));

    jclass elements = JNI(FindClass, "[LMain$Element;");
    say(env, "found an array class");
    JNI(NewObjectArray, 0, elements, NULL);
}

NATIVE(void, makeMistakes, jobjectArray grid) {
    static char name[70000];
    memset(name, 'z', sizeof name - 1);
    JNI(FindClass, name);
    say_if_thrown(env, "java/lang/NoClassDefFoundError");
    JNI(DefineClass, name, NULL, NULL, 0);
    say_if_thrown(env, "java/lang/NoClassDefFoundError");
    const char *names[] = {NULL, "java.lang.String", "Main.Late", "I", "[", "[V", "[Lno/Such;", "Ljava/lang/String;"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) say(env, "name %zu: %d", i, JNI(FindClass, names[i]) != NULL);

    JNI(SetObjectArrayElement, grid, 1, main);
    say(env, "stored");
    say(env, "module %d", JNI(GetModule, grid) != NULL);
    say(env, "module %d", JNI(GetModule, NULL) != NULL);
    JNI(MonitorExit, grid);
    say_if_thrown(env, "java/lang/IllegalMonitorStateException");

    jstring blank = JNI(AllocObject, JNI(FindClass, "java/lang/String")), empty = JNI(NewStringUTF, "");
    say(env, "blank %d %d", JNI(GetStringLength, blank), JNI(GetStringUTFLength, blank));
    say(env, "blank %d %d", JNI(GetStringChars, blank, NULL) != NULL, JNI(GetStringUTFChars, blank, NULL) != NULL);
    say(env, "empty %d %d", JNI(GetStringChars, empty, NULL) != NULL, JNI(GetStringUTFChars, empty, NULL) != NULL);

    jintArray array = JNI(NewIntArray, 1);
    void *elements = JNI(GetPrimitiveArrayCritical, array, NULL);
    int result = JNI(CallStaticIntMethod, STATIC("useNative", "()I"));
    JNI(ReleasePrimitiveArrayCritical, array, elements, 0);
    say(env, "in a critical region %d", result + JNI(CallStaticIntMethod, STATIC("collect", "()I")));
}

static jint fourteen(JNIEnv *env, jclass main) { return 14; }

NATIVE(jint, registered) { return 15; }

NATIVE(void, register) {
    JNINativeMethod methods[] = {
        {"registered", "()I", fourteen}, {"registered", "()I", NULL}, {"registered", "()I", fourteen},
        {"registered", "()J", fourteen}, {"six", "()I", fourteen},    {"registered", "(Lunended", fourteen},
    };
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++) {
        say(env, "registering %d", JNI(RegisterNatives, main, &methods[i], 1));
        say(env, "gives %d", JNI(CallStaticIntMethod, STATIC("registered", "()I")));
    }
    JNI(UnregisterNatives, main);
    say(env, "unregistered %d", JNI(CallStaticIntMethod, STATIC("registered", "()I")));
}

NATIVE(void, flushTinyNumbers) { flush_tiny_numbers(); }

NATIVE(void, changeFloatMode) {
    flush_tiny_numbers();
    int in_java = JNI(CallStaticBooleanMethod, STATIC("keepsTinyNumbers", "()Z"));
    int in_c = keeps_tiny_numbers();
    keep_tiny_numbers();
    say(env, "tiny numbers are kept: in Java %d, in C %d", in_java, in_c);
}

static void *leave_an_exception(void *statuses) {
    JNIEnv *env;
    JavaVMAttachArgs arguments = {JNI_VERSION_1_8, "visitor", NULL};
    jint *status = statuses;
    *status++ = (*vm)->DetachCurrentThread(vm);
    *status++ = (*vm)->AttachCurrentThread(vm, (void **)&env, &arguments);
    fail(env, "this");
    *status++ = (*vm)->DetachCurrentThread(vm);
    *status++ = (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    return NULL;
}

static void load_and_detach(void *attached) {
    JNIEnv *env = attached;
    say(env, "loaded in a destructor %d", JNI(FindClass, "Main$Latest") != NULL);
    (*vm)->DetachCurrentThread(vm);
}

static void *leave_in_a_destructor(void *unused) {
    JNIEnv *env;
    pthread_key_t key;
    (*vm)->AttachCurrentThread(vm, (void **)&env, NULL);
    JNI(FindClass, "Main$Later");
    pthread_key_create(&key, load_and_detach);
    pthread_setspecific(key, env);
    return NULL;
}

NATIVE(void, invocationInterface) {
    JavaVM *other = NULL;
    jsize count = 0;
    void *other_env;
    JavaVMInitArgs arguments = {.version = JNI_VERSION_1_8}, unknown = {.version = 0x10003};
    say(env, "defaults %d %d", JNI_GetDefaultJavaVMInitArgs(&arguments), JNI_GetDefaultJavaVMInitArgs(&unknown));
    jint first_form[32] = {JNI_VERSION_1_1};
    jint status = JNI_GetDefaultJavaVMInitArgs(first_form);
    say(env, "version 1.1: %d %x %d", status, first_form[0], first_form[6]);
    status = JNI_GetCreatedJavaVMs(&other, 1, &count);
    say(env, "created %d %d %d", status, count, other == vm);
    say(env, "detach under Java %d", (*vm)->DetachCurrentThread(vm));

    pthread_t thread;
    jint statuses[4];
    pthread_create(&thread, NULL, leave_an_exception, statuses);
    pthread_join(thread, NULL);
    say(env, "visit %d %d %d %d", statuses[0], statuses[1], statuses[2], statuses[3]);
    pthread_create(&thread, NULL, leave_in_a_destructor, NULL);
    pthread_join(thread, NULL);

    // Some versions of HotSpot forget their VM here, so this comes last.
    say(env, "create %d", JNI_CreateJavaVM(&other, &other_env, &arguments));
}
