// Calls every family of JNI functions for Main.java, and reports what it sees through Main.say.
#include <jni.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(,) __VA_ARGS__)
#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_Main_##name(JNIEnv *env, jclass main, ##__VA_ARGS__)

static JavaVM *vm;
static jclass main_class;
static jmethodID say_method;

static void say_object(JNIEnv *env, jobject object) {
    JNI(CallStaticVoidMethod, main_class, say_method, object);
}

__attribute__((format(printf, 2, 3))) static void say(JNIEnv *env, const char *format, ...) {
    char text[512];
    va_list list;
    va_start(list, format);
    vsnprintf(text, sizeof text, format, list);
    va_end(list);
    say_object(env, JNI(NewStringUTF, text));
}

static void say_exception(JNIEnv *env) {
    jthrowable exception = JNI(ExceptionOccurred);
    JNI(ExceptionClear);
    say_object(env, exception);
}

static void collect(JNIEnv *env) {
    JNI(CallStaticVoidMethod, main_class, JNI(GetStaticMethodID, main_class, "collect", "()V"));
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *loading, void *reserved) {
    JNIEnv *env;
    vm = loading;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK) return JNI_ERR;
    main_class = JNI(NewGlobalRef, JNI(FindClass, "Main"));
    say_method = JNI(GetStaticMethodID, main_class, "say", "(Ljava/lang/Object;)V");
    return JNI_VERSION_1_8;
}

// More integers and more floating-point numbers than fit in registers.
#define MANY "(ZBCSIJFDLjava/lang/Object;FDFDFDFDIJ)"
#define MANY_VALUES JNI_TRUE, (jbyte)-2, (jchar)'c', (jshort)-4, 5, (jlong)1 << 40, 7.5f, 8.25, (jobject)NULL, \
    1.f, 2., 3.f, 4., 5.f, 6., 7.f, 8., -9, (jlong)-10

NATIVE(void, many, jboolean z, jbyte b, jchar c, jshort s, jint i, jlong j, jfloat f, jdouble d, jobject o,
       jfloat f1, jdouble d2, jfloat f3, jdouble d4, jfloat f5, jdouble d6, jfloat f7, jdouble d8, jint i9, jlong j10) {
    say(env, "%d %d %d %d %d %ld %g %g", z, b, c, s, i, j, f, d);
    say_object(env, o);
    say(env, "%g %g %g %g %g %g %g %g %d %ld", f1, d2, f3, d4, f5, d6, f7, d8, i9, j10);
}

static void call_with_list(JNIEnv *env, jclass main, jmethodID method, ...) {
    va_list list;
    va_start(list, method);
    JNI(CallStaticVoidMethodV, main, method, list);
    va_end(list);
}

NATIVE(void, passMany) {
    jmethodID method = JNI(GetStaticMethodID, main, "takeMany", MANY "V");
    JNI(CallStaticVoidMethod, main, method, MANY_VALUES);
    call_with_list(env, main, method, MANY_VALUES);
    jclass base = JNI(FindClass, "Main$Base");
    jobject object = JNI(NewObject, base, JNI(GetMethodID, base, "<init>", MANY "V"), MANY_VALUES);
    JNI(CallNonvirtualVoidMethod, object, base, JNI(GetMethodID, base, "takeMany", MANY "V"), MANY_VALUES);
}

// For one primitive type: results, all calls, fields and arrays.
#define PRIMITIVE(Type, type, descriptor, member)                                                                   \
    NATIVE(type, echo__##descriptor, type value) { return value; }                                                  \
    static void lists_##type(JNIEnv *env, jobject object, jclass base, jmethodID method, jmethodID shared, ...) {   \
        va_list lists[3];                                                                                           \
        for (int i = 0; i < 3; i++) va_start(lists[i], shared);                                                     \
        say(env, "%g", (double)JNI(Call##Type##MethodV, object, method, lists[0]));                                 \
        say(env, "%g", (double)JNI(CallNonvirtual##Type##MethodV, object, base, method, lists[1]));                 \
        say(env, "%g", (double)JNI(CallStatic##Type##MethodV, base, shared, lists[2]));                             \
        for (int i = 0; i < 3; i++) va_end(lists[i]);                                                               \
    }                                                                                                               \
    NATIVE(void, probe__LMain_00024Base_2##descriptor, jobject object, type value) {                                \
        jclass base = JNI(FindClass, "Main$Base");                                                                  \
        jmethodID method = JNI(GetMethodID, base, "own", "(" #descriptor ")" #descriptor);                          \
        jmethodID shared = JNI(GetStaticMethodID, base, "shared", "(" #descriptor ")" #descriptor);                 \
        jvalue boxed = {.member = value};                                                                           \
        say(env, #type " %g", (double)JNI(Call##Type##Method, object, method, value));                              \
        say(env, "%g", (double)JNI(Call##Type##MethodA, object, method, &boxed));                                   \
        say(env, "%g", (double)JNI(CallNonvirtual##Type##Method, object, base, method, value));                     \
        say(env, "%g", (double)JNI(CallNonvirtual##Type##MethodA, object, base, method, &boxed));                   \
        say(env, "%g", (double)JNI(CallStatic##Type##Method, base, shared, value));                                 \
        say(env, "%g", (double)JNI(CallStatic##Type##MethodA, base, shared, &boxed));                               \
        lists_##type(env, object, base, method, shared, value);                                                     \
                                                                                                                    \
        jfieldID field = JNI(GetFieldID, base, #member, #descriptor);                                               \
        jfieldID common = JNI(GetStaticFieldID, base, #descriptor, #descriptor);                                    \
        JNI(Set##Type##Field, object, field, value);                                                                \
        JNI(SetStatic##Type##Field, base, common, JNI(Get##Type##Field, object, field));                            \
        say(env, "field %g", (double)JNI(GetStatic##Type##Field, base, common));                                    \
                                                                                                                    \
        type##Array array = JNI(New##Type##Array, 4);                                                               \
        JNI(Set##Type##ArrayRegion, array, 0, 1, &value);                                                           \
        type *elements = JNI(Get##Type##ArrayElements, array, NULL);                                                \
        collect(env);                                                                                               \
        elements[1] = elements[0];                                                                                  \
        JNI(Release##Type##ArrayElements, array, elements, JNI_COMMIT);                                             \
        elements[2] = value;                                                                                        \
        JNI(Release##Type##ArrayElements, array, elements, JNI_ABORT);                                              \
        elements = JNI(GetPrimitiveArrayCritical, array, NULL);                                                     \
        elements[3] = value;                                                                                        \
        JNI(ReleasePrimitiveArrayCritical, array, elements, 0);                                                     \
        type copy[4];                                                                                               \
        JNI(Get##Type##ArrayRegion, array, 0, JNI(GetArrayLength, array), copy);                                    \
        say(env, "array %g %g %g %g", (double)copy[0], (double)copy[1], (double)copy[2], (double)copy[3]);          \
        JNI(Get##Type##ArrayRegion, array, 3, 2, copy);                                                             \
        say_exception(env);                                                                                         \
    }

PRIMITIVE(Boolean, jboolean, Z, z)
PRIMITIVE(Byte, jbyte, B, b)
PRIMITIVE(Char, jchar, C, c)
PRIMITIVE(Short, jshort, S, s)
PRIMITIVE(Int, jint, I, i)
PRIMITIVE(Long, jlong, J, j)
PRIMITIVE(Float, jfloat, F, f)
PRIMITIVE(Double, jdouble, D, d)

NATIVE(void, classes, jbyteArray file) {
    say(env, "version %x", JNI(GetVersion));
    jclass string = JNI(FindClass, "java/lang/String"), comparable = JNI(FindClass, "java/lang/Comparable");
    say_object(env, JNI(FindClass, "[[Ljava/lang/String;"));
    say_object(env, JNI(GetSuperclass, string));
    say_object(env, JNI(GetSuperclass, comparable));
#ifdef JNI_VERSION_9
    say_object(env, JNI(GetModule, string));
#endif
    say(env, "assignable %d %d", JNI(IsAssignableFrom, string, comparable), JNI(IsAssignableFrom, comparable, string));
    say(env, "instance %d %d", JNI(IsInstanceOf, main, string), JNI(IsInstanceOf, NULL, string));
    JNI(FindClass, "no/Such");
    say_exception(env);
    JNI(FindClass, "Main$Lazy");

    jbyte *bytes = JNI(GetByteArrayElements, file, NULL);
    say_object(env, JNI(DefineClass, "Main$Defined", NULL, bytes, JNI(GetArrayLength, file)));
    JNI(ReleaseByteArrayElements, file, bytes, 0);
}

NATIVE(void, objects, jobject derived) {
    jclass base = JNI(GetSuperclass, JNI(GetObjectClass, derived));
    jmethodID describe = JNI(GetMethodID, base, "toString", "()Ljava/lang/String;");
    say_object(env, JNI(CallObjectMethod, derived, describe));
    say_object(env, JNI(CallNonvirtualObjectMethodA, derived, base, describe, NULL));
    say_object(env, JNI(AllocObject, base));
    say_object(env, JNI(NewObjectA, base, JNI(GetMethodID, base, "<init>", "()V"), NULL));
    jclass runnable = JNI(FindClass, "java/lang/Runnable");
    JNI(CallVoidMethod, derived, JNI(GetMethodID, runnable, "run", "()V"));
    JNI(AllocObject, runnable);
    say_exception(env);

    jfieldID field = JNI(GetFieldID, base, "object", "Ljava/lang/Object;");
    jfieldID common = JNI(GetStaticFieldID, base, "OBJECT", "Ljava/lang/Object;");
    JNI(SetObjectField, derived, field, JNI(NewStringUTF, "stored"));
    JNI(SetStaticObjectField, base, common, JNI(GetObjectField, derived, field));
    collect(env);
    say_object(env, JNI(GetStaticObjectField, base, common));

    jobject method = JNI(ToReflectedMethod, base, describe, JNI_FALSE), reflected = JNI(ToReflectedField, base, field, JNI_FALSE);
    say_object(env, method);
    say_object(env, reflected);
    say(env, "round trip %d %d", JNI(FromReflectedMethod, method) == describe, JNI(FromReflectedField, reflected) == field);
    JNI(GetStaticMethodID, base, "toString", "()Ljava/lang/String;");
    say_exception(env);
    JNI(GetFieldID, base, "object", "I");
    say_exception(env);

    jobjectArray array = JNI(NewObjectArray, 2, base, derived);
    JNI(SetObjectArrayElement, array, 0, NULL);
    say_object(env, JNI(GetObjectArrayElement, array, 0));
    say_object(env, JNI(GetObjectArrayElement, array, 1));
    JNI(GetObjectArrayElement, array, 2);
    say_exception(env);
    JNI(SetObjectArrayElement, array, 1, main);
    say_exception(env);
}

NATIVE(jstring, strings, jstring text) {
    const char *utf = JNI(GetStringUTFChars, text, NULL);
    say(env, "length %d %d %zu", JNI(GetStringLength, text), JNI(GetStringUTFLength, text), strlen(utf));
    jstring again = JNI(NewStringUTF, utf);
    JNI(ReleaseStringUTFChars, text, utf);

    const jchar *units = JNI(GetStringChars, again, NULL);
    jstring copy = JNI(NewString, units, JNI(GetStringLength, again));
    JNI(ReleaseStringChars, again, units);

    units = JNI(GetStringCritical, text, NULL);
    jchar first = units[0], region[2];
    JNI(ReleaseStringCritical, text, units);
    char bytes[8];
    JNI(GetStringRegion, text, 1, 2, region);
    JNI(GetStringUTFRegion, text, 1, 2, bytes);
    say(env, "units %x %x %x, %zu bytes", first, region[0], region[1], strlen(bytes));
    JNI(GetStringRegion, text, 1, 100, region);
    say_exception(env);
    return copy;
}

NATIVE(void, references) {
    jobject local = JNI(NewStringUTF, "kept"), dropped = JNI(AllocObject, main);
    jobject global = JNI(NewGlobalRef, local), weak = JNI(NewWeakGlobalRef, local), cleared = JNI(NewWeakGlobalRef, dropped);
    say(env, "types %d %d %d", JNI(GetObjectRefType, local), JNI(GetObjectRefType, global), JNI(GetObjectRefType, weak));
    JNI(DeleteLocalRef, local);
    JNI(DeleteLocalRef, dropped);
    collect(env);
    say(env, "same %d %d %d", JNI(IsSameObject, global, weak), JNI(IsSameObject, weak, NULL), JNI(IsSameObject, cleared, NULL));
    say_object(env, JNI(NewLocalRef, weak));
    JNI(DeleteGlobalRef, global);
    JNI(DeleteWeakGlobalRef, weak);
    JNI(DeleteWeakGlobalRef, cleared);

    // Either loop would fill the heap if its arrays stayed reachable.
    say(env, "capacity %d", JNI(EnsureLocalCapacity, 100));
    for (int i = 0; i < 200; i++) JNI(DeleteLocalRef, JNI(NewByteArray, 1 << 20));
    jobject survivor = NULL;
    for (int i = 0; i < 200; i++) {
        JNI(PushLocalFrame, 2);
        JNI(NewByteArray, 1 << 20);
        survivor = JNI(PopLocalFrame, JNI(NewStringUTF, "survivor"));
    }
    say_object(env, survivor);
}

NATIVE(jint, exceptions, jthrowable given) {
    JNI(CallStaticVoidMethod, main, JNI(GetStaticMethodID, main, "fail", "()V"));
    jboolean pending = JNI(ExceptionCheck);
    say_exception(env);
    say(env, "pending %d %d", pending, JNI(ExceptionCheck));
    jclass state = JNI(FindClass, "java/lang/IllegalStateException");
    JNI(ThrowNew, state, NULL);
    say_exception(env);
    JNI(ThrowNew, state, "described");
    JNI(ExceptionDescribe);
    JNI(Throw, given);
    return 1;
}

NATIVE(void, monitors, jobject lock) {
    jclass thread = JNI(FindClass, "java/lang/Thread");
    jmethodID holds = JNI(GetStaticMethodID, thread, "holdsLock", "(Ljava/lang/Object;)Z");
    JNI(MonitorEnter, lock);
    say(env, "held %d", JNI(CallStaticBooleanMethod, thread, holds, lock));
    JNI(MonitorExit, lock);
    say(env, "held %d", JNI(CallStaticBooleanMethod, thread, holds, lock));
    jint status = JNI(MonitorExit, lock);
    JNI(ExceptionClear);
    say(env, "exit again %d", status);
}

NATIVE(jobject, buffers, jobject direct, jobject heap) {
    static char memory[] = {1, 2, 3};
    memory[1] = *(char *)JNI(GetDirectBufferAddress, direct);
    say(env, "capacity %ld %ld", JNI(GetDirectBufferCapacity, direct), JNI(GetDirectBufferCapacity, heap));
    return JNI(NewDirectByteBuffer, memory, sizeof memory);
}

static jint triple(JNIEnv *env, jclass class, jint value) {
    return 3 * value;
}

NATIVE(void, register, jclass class, jboolean on) {
    JNINativeMethod method = {"triple", "(I)I", triple};
    say(env, "registration %d", on ? JNI(RegisterNatives, class, &method, 1) : JNI(UnregisterNatives, class));
}

static void *visit(void *daemon) {
    JNIEnv *env;
    jint before = (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    JavaVMAttachArgs arguments = {JNI_VERSION_1_8, "visitor", NULL};
    (daemon ? (*vm)->AttachCurrentThreadAsDaemon : (*vm)->AttachCurrentThread)(vm, (void **)&env, &arguments);
    jclass main = JNI(FindClass, "Main");
    JNI(CallStaticVoidMethod, main, JNI(GetStaticMethodID, main, "visit", "(I)V"), before);
    (*vm)->DetachCurrentThread(vm);
    return NULL;
}

NATIVE(void, threads) {
    JavaVM *found;
    JNI(GetJavaVM, &found);
    say(env, "same VM %d, detach with frames %d", found == vm, (*vm)->DetachCurrentThread(vm));
    for (long daemon = 0; daemon < 2; daemon++) {
        pthread_t thread;
        pthread_create(&thread, NULL, visit, (void *)daemon);
        pthread_join(thread, NULL);
    }
}

// The functions that JDK 21 and 25 add.
NATIVE(void, newer, jobject thread, jstring text) {
#ifdef JNI_VERSION_21
    say(env, "virtual %d", JNI(IsVirtualThread, thread));
#endif
#ifdef JNI_VERSION_24
    say(env, "length %ld", JNI(GetStringUTFLengthAsLong, text));
#endif
}
